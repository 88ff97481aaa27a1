// From an image file's values to the linear, or deliberately encoded, ones that shading uses.

#include <fmt/format.h>

#include <atomic>

#include "scene/texture.h"
#include "scene/texture_formats.h"
#include "scene/texture_repairs.h"

namespace matprev {
namespace {

/// Low enough that sums of products stay finite.
constexpr float max_texel = 1e15f;

/// Floats are quicker to look up until they no longer fit the caches. From these sizes on, a
/// texture is kept in 8 or 16 bits a channel.
constexpr size_t min_coded_texels = 1 << 20, min_wide_texels = 1 << 21;

template <class Visit>
void for_each_value(std::span<Rgba> row, Visit visit) {
    for (Rgba& pixel : row) {
        visit(pixel.rgb.x);
        visit(pixel.rgb.y);
        visit(pixel.rgb.z);
        visit(pixel.alpha);
    }
}

/// Makes NaN 0 and infinity, which is usually an overflowed sun, the brightest finite value. That
/// is known only at the end, so rows with either are set aside until then.
class FiniteRows {
public:
    explicit FiniteRows(int height) : peaks_(size_t(height)), held_(size_t(height)) {}

    /// Whether the row is finite. Several threads may call it.
    bool admit(int y, std::span<Rgba> row) {
        float peak = 0;
        size_t faults = 0;
        for_each_value(row, [&](float& value) {
            if (std::isfinite(value)) {
                peak = max(peak, value = std::clamp(value, -max_texel, max_texel));
            } else {
                ++faults;
            }
        });
        peaks_[y] = peak;
        if (faults == 0) return true;
        faults_ += faults;
        held_[y].assign(row.begin(), row.end());
        return false;
    }

    /// Calls `take(y, row)` for the others, and says how many values it replaced.
    template <class Take>
    size_t release(Take take) {
        const float brightest = std::ranges::max(peaks_);
        tbb::parallel_for(0, int(held_.size()), [&](int y) {
            for_each_value(held_[y], [&](float& v) { v = v > 0 ? min(v, brightest) : 0; });
            take(y, held_[y]);
        });
        return faults_;
    }

private:
    std::vector<float> peaks_;
    std::vector<std::vector<Rgba>> held_;
    std::atomic<size_t> faults_ = 0;
};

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

Raster<uint8_t> read_opacity(const TextureSpec& opacity, Disk& disk) {
    const size_t channel = opacity.channel == Channel::all ? 0 : size_t(opacity.channel);
    return ImageReader(source_of(opacity, disk))
        .read<uint8_t>([&](int /*y*/, std::span<Rgba> row, uint8_t* codes) {
            for (const Rgba& pixel : row) {
                const float value = pixel.channel(channel);
                *codes++ = value > 0 ? uint8_t(int(min(value, 1.0f) * 510 + 1) / 2) : 0;
            }
        });
}

/// Stops the reading of an image that turns out to need its fourth channel.
struct AlphaFound : std::exception {};

class Decoder {
public:
    Decoder(const TextureRequest& request, Texture::Mips mips, Disk& disk)
        : request_(request),
          spec_(request.spec),
          mips_(mips),
          disk_(disk),
          reader_(source_of(spec_, disk)),
          header_(reader_.header()),
          has_other_opacity_(spec_.opacity && !is_same_image(spec_, *spec_.opacity)),
          wants_srgb_(request.use == TextureUse::gamma_color) {
        // As in Blender, a premultiplied colour is divided only where its alpha is used as well.
        if (spec_.opacity && !has_other_opacity_) reader_.straighten_alpha();
        if (request.shows_alpha()) return;
        const bool is_tagged = spec_.encoding != Encoding::automatic;
        const bool is_color = request.use != TextureUse::data;
        is_srgb_ = is_tagged ? spec_.encoding == Encoding::srgb : is_color && header_.integer();
        if (spec_.encoding == Encoding::acescg) {
            to_rec709_ = {acescg_to_rec709({1, 0, 0}),
                          acescg_to_rec709({0, 1, 0}),
                          acescg_to_rec709({0, 0, 1}),
                          {}};
        } else if (!is_tagged && is_color && header_.chromaticities && !header_.is_grey) {
            to_rec709_ = conversion_to_rec709(*header_.chromaticities);
        }
    }

    Texture decode(bool may_drop_alpha) {
        const size_t count = request_.use == TextureUse::environment ? 0 : header_.pixel_count();
        if (count >= min_coded_texels && header_.max_code == 255 && !to_rec709_ &&
            !request_.shows_alpha()) {
            const CodeValues values = code_values();
            return finish(reader_.read_codes(), CodedPixels(values), values);
        }
        if (count < min_wide_texels) return convert<Rgba>(FloatPixels());
        if (may_drop_alpha && !has_other_opacity_) return convert<WideCodes<3>>(WidePixels<3>());
        return convert<WideCodes<4>>(WidePixels<4>());
    }

private:
    CodeValues code_values() const {
        CodeValues values;
        for (size_t code = 0; code < values.size(); ++code) {
            values[code] = float(code) / 255;
            if (is_srgb_ != wants_srgb_)
                values[code] = is_srgb_ ? decode_srgb(values[code]) : encode_srgb(values[code]);
        }
        return values;
    }

    void decode_row(std::span<Rgba> row) const {
        const auto change = [&](auto to_rgb) {
            for (Rgba& pixel : row) pixel.rgb = to_rgb(pixel);
        };
        if (const auto& matrix = to_rec709_)
            change([m = *matrix](const Rgba& pixel) { return m.vector(pixel.rgb); });
        // Lossy compression and wide gamuts leave negative values.
        if (to_rec709_ || !header_.integer())
            for_each_value(row, [](float& value) { value = max(value, 0.0f); });
        if (request_.shows_alpha()) change([](const Rgba& pixel) { return Rgb(pixel.alpha); });
        if (is_srgb_ == wants_srgb_) return;
        if (wants_srgb_) {
            change([](const Rgba& pixel) { return encode_srgb(pixel.rgb); });
        } else if (header_.integer()) {
            decode_integer_srgb(row);
        } else {
            change(
                [](const Rgba& pixel) { return min_each(decode_srgb(pixel.rgb), Rgb(max_texel)); });
        }
    }

    template <class Pixel, class Format>
    Texture convert(const Format& format) {
        const auto store = [&](std::span<Rgba> row, Pixel* pixels) {
            if (std::is_same_v<Pixel, WideCodes<3>> && header_.has_alpha &&
                std::ranges::any_of(row, [](const Rgba& pixel) { return pixel.alpha < 1; }))
                throw AlphaFound();
            decode_row(row);
            for (const Rgba& pixel : row) *pixels++ = format.store(pixel, 0);
        };
        FiniteRows finite(header_.height);
        Raster<Pixel> image = reader_.read<Pixel>([&](int y, std::span<Rgba> row, Pixel* pixels) {
            if (header_.integer() || finite.admit(y, row)) store(row, pixels);
        });
        const size_t faults =
            finite.release([&](int y, std::span<Rgba> row) { store(row, &image.at(0, y)); });
        if (faults > 0) warn(fmt::format("replaced {} values that are NaN or infinite", faults));
        return finish(std::move(image), format);
    }

    template <class Pixel, class Format>
    Texture finish(Raster<Pixel> image, const Format& format, const CodeValues& values = {}) {
        if (spec_.normal_map) {
            const NormalLayout layout = normal_layout(image, format, header_.is_grey);
            if (layout == NormalLayout::grey)
                warn("this normal map is grey; if it holds heights, give it as \"height\"");
            complete_normals(image, format, layout);
        }
        if (has_other_opacity_) set_alpha(image, format, read_opacity(*spec_.opacity, disk_));
        const bool is_cut_out = spec_.opacity && (has_other_opacity_ || header_.has_alpha);
        if (mips_ == Texture::Mips::all && is_cut_out) {
            append_levels<Averaging::by_alpha>(image, format);
        } else if (mips_ == Texture::Mips::all) {
            append_levels<Averaging::plain>(image, format);
        }
        if (is_cut_out) bleed_colors(image, format, levels_of(image.width, image.height, mips_));
        Texture texture(std::move(image), mips_, values);
        texture.warnings = std::move(warnings_);
        return texture;
    }

    void warn(std::string_view text) {
        warnings_.push_back(fmt::format("{}: {}", spec_.file.string(), text));
    }

    const TextureRequest& request_;
    const TextureSpec& spec_;
    Texture::Mips mips_;
    Disk& disk_;
    ImageReader reader_;
    const ImageHeader& header_;
    bool has_other_opacity_, wants_srgb_, is_srgb_ = false;
    std::optional<Affine<float>> to_rec709_;
    Warnings warnings_;
};

}  // namespace

ImageSource source_of(const TextureSpec& spec, Disk& disk) {
    if (spec.embedded) return {spec.file, spec.embedded->bytes};
    return {disk.open(spec.file)};
}

Texture decode_texture(const TextureRequest& request, Texture::Mips mips, Disk& disk) {
    // Many large images have an alpha channel that is 1 throughout, and not worth its memory.
    try {
        return Decoder(request, mips, disk).decode(true);
    } catch (const AlphaFound&) {
        return Decoder(request, mips, disk).decode(false);
    }
}

}  // namespace matprev
