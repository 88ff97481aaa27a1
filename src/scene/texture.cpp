#include "scene/texture.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <atomic>

#include "image/primaries.h"
#include "image/read.h"

namespace matprev {
namespace {

/// Low enough that sums of products stay finite.
constexpr float max_texel = 1e15f;

/// Negative values, which lossy compression leaves behind, and NaN become 0. Infinity, which is
/// usually an overflowed sun, becomes the brightest finite value.
void make_finite(Image& image, const std::string& file, Warnings& warnings) {
    const auto for_each_value = [&](int y, auto visit) {
        for (Rgba& pixel : std::span(&image.at(0, y), size_t(image.width))) {
            visit(pixel.rgb.x);
            visit(pixel.rgb.y);
            visit(pixel.rgb.z);
            visit(pixel.alpha);
        }
    };
    std::atomic<size_t> faulty = 0;
    std::vector<float> row_peaks(size_t(image.height));
    tbb::parallel_for(0, image.height, [&](int y) {
        float peak = 0;
        for_each_value(y, [&](float& value) {
            if (std::isfinite(value)) {
                peak = max(peak, value = std::clamp(value, 0.0f, max_texel));
            } else {
                ++faulty;
            }
        });
        row_peaks[y] = peak;
    });
    if (faulty == 0) return;
    const float brightest = std::ranges::max(row_peaks);
    tbb::parallel_for(0, image.height, [&](int y) {
        for_each_value(y, [&](float& value) { value = value > 0 ? min(value, brightest) : 0; });
    });
    warnings.push_back(
        fmt::format("{}: replaced {} values that are NaN or infinite", file, faulty.load()));
}

/// By table, which is exact for 8 and 16 bits.
void decode_integer_srgb(std::span<Rgba> pixels) {
    static const auto table = [] {
        std::vector<float> values(65536);
        for (size_t i = 0; i < values.size(); ++i) values[i] = decode_srgb(float(i) / 65535);
        return values;
    }();
    const auto decode = [at = table.data()](float value) {
        return at[int(saturate(value) * 131070 + 1) / 2];
    };
    for (Rgba& pixel : pixels)
        pixel.rgb = {decode(pixel.rgb.x), decode(pixel.rgb.y), decode(pixel.rgb.z)};
}

bool is_srgb(const TextureKey& key, bool integer) {
    const bool is_color = key.use != TextureKey::Use::data && key.channel != Channel::alpha;
    return key.encoding == Encoding::automatic ? is_color && integer
                                               : key.encoding == Encoding::srgb;
}

/// Floats are quicker to look up until they no longer fit the caches, and take four times the
/// memory.
std::optional<Texture> read_coded_texture(const TextureKey& key, Texture::Mips mips) {
    constexpr size_t min_texels = 1 << 20;
    if (key.use == TextureKey::Use::environment || key.encoding == Encoding::acescg) return {};
    std::optional<Raster<Codes>> image = read_codes(key.file, min_texels);
    if (!image) return {};
    if (key.channel != Channel::all) {
        for (Codes& texel : image->pixels)
            std::fill_n(texel.begin(), 3, uint8_t(texel[size_t(key.channel)]));
    }
    const bool is_encoded = is_srgb(key, true),
               wanted_encoded = key.use == TextureKey::Use::gamma_color;
    CodeValues values;
    for (size_t code = 0; code < values.size(); ++code) {
        values[code] = float(code) / 255;
        if (is_encoded != wanted_encoded)
            values[code] = is_encoded ? decode_srgb(values[code]) : encode_srgb(values[code]);
    }
    return Texture(std::move(*image), values, mips);
}

Image decode_texture(const TextureKey& key, Warnings& warnings) {
    StoredImage stored = read_image(key.file);
    if (!stored.integer()) make_finite(stored.image, key.file, warnings);
    const bool is_encoded = is_srgb(key, stored.integer());
    const bool wanted_encoded = key.use == TextureKey::Use::gamma_color;
    tbb::parallel_for(0, stored.image.height, [&](int y) {
        const std::span row(&stored.image.at(0, y), size_t(stored.image.width));
        const auto change = [&](auto to_rgb) {
            for (Rgba& pixel : row) pixel.rgb = to_rgb(pixel);
        };
        if (key.encoding == Encoding::acescg)
            change([](const Rgba& pixel) { return max_each(acescg_to_rec709(pixel.rgb), Rgb()); });
        if (key.channel != Channel::all)
            change([&](const Rgba& pixel) { return Rgb(pixel.channel(size_t(key.channel))); });
        if (is_encoded == wanted_encoded) return;
        if (wanted_encoded) {
            change([](const Rgba& pixel) { return encode_srgb(pixel.rgb); });
        } else if (stored.integer()) {
            decode_integer_srgb(row);
        } else {
            change(
                [](const Rgba& pixel) { return min_each(decode_srgb(pixel.rgb), Rgb(max_texel)); });
        }
    });
    return std::move(stored.image);
}

}  // namespace

Texture read_texture(const TextureKey& key, Texture::Mips mips) {
    if (auto coded = read_coded_texture(key, mips)) return std::move(*coded);
    Warnings warnings;
    Texture texture(decode_texture(key, warnings), mips);
    texture.warnings = std::move(warnings);
    return texture;
}

Texture::Texture(Image image, Mips mips) : finest_(std::move(image)) {
    if (mips == Mips::all) append_mips(finest_);
    list_levels(finest_.width, finest_.height, mips);
}

Texture::Texture(Raster<Codes> image, const CodeValues& values, Mips mips)
    : coded_(std::move(image)), code_values_(values) {
    if (mips == Mips::all) append_mips(coded_, code_values_);
    list_levels(coded_.width, coded_.height, mips);
}

void Texture::list_levels(int width, int height, Mips mips) {
    for (const ImageLevel& level : mip_levels(width, height)) {
        levels_.push_back({uint32_t(level.offset), float(level.width), float(level.height)});
        if (mips == Mips::none) break;
    }
}

TextureView Texture::view() const {
    if (coded_.pixels.empty()) return {finest_.pixels.data(), levels_};
    return {nullptr, levels_, reinterpret_cast<const uint32_t*>(coded_.pixels.data()),
            code_values_.data()};
}

}  // namespace matprev
