#include "scene/texture.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "image/read.h"

namespace matprev {
namespace {

/// Low enough that sums of products stay finite.
constexpr float max_texel = 1e15f;

/// Negative values, which lossy compression leaves behind, and NaN become 0. Infinity, which is
/// usually an overflowed sun, becomes the brightest finite value.
void make_finite(Image& image, const std::string& file, Warnings& warnings) {
    const auto for_each_value = [&](auto visit) {
        for (Rgba& pixel : image.pixels) {
            for (float* value : {&pixel.rgb.x, &pixel.rgb.y, &pixel.rgb.z, &pixel.alpha})
                visit(*value);
        }
    };
    size_t faulty = 0;
    float brightest = 0;
    for_each_value([&](float& value) {
        if (std::isfinite(value)) {
            brightest = max(brightest, value = std::clamp(value, 0.0f, max_texel));
        } else {
            ++faulty;
        }
    });
    if (faulty == 0) return;
    for_each_value([&](float& value) { value = value > 0 ? min(value, brightest) : 0; });
    warnings.push_back(
        fmt::format("{}: replaced {} values that are NaN or infinite", file, faulty));
}

/// By table, which is exact for 8 and 16 bits.
Rgb decode_integer_srgb(const Rgb& encoded) {
    static const auto table = [] {
        std::vector<float> values(65536);
        for (size_t i = 0; i < values.size(); ++i) values[i] = decode_srgb(float(i) / 65535);
        return values;
    }();
    const auto decode = [](float value) { return table[size_t(saturate(value) * 131070 + 1) / 2]; };
    return {decode(encoded.x), decode(encoded.y), decode(encoded.z)};
}

Image decode_texture(const TextureKey& key, Warnings& warnings) {
    StoredImage stored = read_image(key.file);
    if (!stored.integer()) make_finite(stored.image, key.file, warnings);

    const bool is_color = key.use != TextureKey::Use::data && key.channel != Channel::alpha;
    const bool is_encoded = key.encoding == Encoding::automatic ? is_color && stored.integer()
                                                                : key.encoding == Encoding::srgb;
    const bool wanted_encoded = key.use == TextureKey::Use::gamma_color;
    std::vector<Rgba>& pixels = stored.image.pixels;
    tbb::parallel_for(size_t{0}, pixels.size(), [&](size_t index) {
        Rgb& rgb = pixels[index].rgb;
        if (key.channel != Channel::all) rgb = Rgb(pixels[index].channel(size_t(key.channel)));
        if (is_encoded == wanted_encoded) return;
        if (wanted_encoded) {
            rgb = encode_srgb(rgb);
        } else {
            rgb = stored.integer() ? decode_integer_srgb(rgb)
                                   : min_each(decode_srgb(rgb), Rgb(max_texel));
        }
    });
    return std::move(stored.image);
}

}  // namespace

Texture read_texture(const TextureKey& key, Texture::Mips mips) {
    Warnings warnings;
    Texture texture(decode_texture(key, warnings), mips);
    texture.warnings = std::move(warnings);
    return texture;
}

Texture::Texture(Image image, Mips mips) {
    levels_.push_back({0, float(image.width), float(image.height)});
    std::vector<Image> smaller;
    size_t total = image.pixels.size();
    for (const Image* last = &image; mips == Mips::all && last->pixels.size() > 1;) {
        last = &smaller.emplace_back(
            resample(*last, max(last->width / 2, 1), max(last->height / 2, 1)));
        levels_.push_back({uint32_t(total), float(last->width), float(last->height)});
        total += last->pixels.size();
    }
    finest_ = std::move(image);
    std::vector<Rgba>& texels = finest_.pixels;
    texels.reserve(total);
    for (const Image& level : smaller)
        texels.insert(texels.end(), level.pixels.begin(), level.pixels.end());
}

}  // namespace matprev
