#pragma once

#include <algorithm>
#include <span>

#include "image/mips.h"

// Fills in what a texture's file leaves out, in any pixel format of image/mips.h.
namespace matprev {

/// Calls `change(value, x, y)` on each pixel of the finest level.
template <class Pixel, class Format, class Change>
void change_pixels(Raster<Pixel>& image, const Format& format, Change change) {
    tbb::parallel_for(0, image.height, [&](int y) {
        for (int x = 0; x < image.width; ++x) {
            Rgba value = format.load(image.at(x, y));
            change(value, x, y);
            image.at(x, y) = format.store(value, x + y);
        }
    });
}

/// Where a normal map keeps its components.
enum class NormalLayout : uint8_t {
    xyz,
    xy,          ///< BC5, and its exports with an empty blue channel.
    x_in_alpha,  ///< DXT5nm: Y is in green, and red is white or a copy of it.
    y_in_alpha,  ///< A file of grey and alpha.
    grey         ///< No normal map at all.
};

/// A normal in tangent space points outward, so a true Z is nearly always well above mid-grey.
template <class Pixel, class Format>
NormalLayout normal_layout(const Raster<Pixel>& image, const Format& format, bool is_grey_file) {
    // Lossy compression leaves this much of a difference.
    constexpr float noise = 0.04f;
    constexpr size_t max_samples = 4096;
    size_t count = 0, outward = 0, translucent = 0, grey = 0, full_red = 0;
    for (size_t i = 0; i < image.pixels.size(); i += image.pixels.size() / max_samples | 1) {
        const auto [rgb, alpha] = format.load(image.pixels[i]);
        ++count;
        outward += size_t(rgb.z > 0.5f + 2 * noise);
        translucent += size_t(alpha < 1);
        grey += size_t(max_component(abs_each(rgb - Rgb(rgb.y))) < noise);
        full_red += size_t(rgb.x > 1 - noise);
    }
    const auto most = [&](size_t part) { return 100 * part > 99 * count; };
    if (2 * translucent > count && (most(grey) || most(full_red)))
        return is_grey_file ? NormalLayout::y_in_alpha : NormalLayout::x_in_alpha;
    if (most(grey)) return NormalLayout::grey;
    return most(count - outward) ? NormalLayout::xy : NormalLayout::xyz;
}

/// Z = sqrt(1 - X^2 - Y^2).
template <class Pixel, class Format>
void complete_normals(Raster<Pixel>& image, const Format& format, NormalLayout layout) {
    if (layout == NormalLayout::xyz || layout == NormalLayout::grey) return;
    change_pixels(image, format, [&](Rgba& value, int /*x*/, int /*y*/) {
        const float red = layout == NormalLayout::x_in_alpha ? value.alpha : value.rgb.x;
        const float green = layout == NormalLayout::y_in_alpha ? value.alpha : value.rgb.y;
        const float z = std::sqrt(max(1 - square(2 * red - 1) - square(2 * green - 1), 0.0f));
        value = {{red, green, 0.5f + 0.5f * z}, 1};
    });
}

/// Makes the alpha of each pixel the mean of `opacity` over the same area.
template <class Pixel, class Format>
void set_alpha(Raster<Pixel>& image, const Format& format, const Raster<uint8_t>& opacity) {
    const auto columns = box_taps(opacity.width, image.width);
    const auto rows = box_taps(opacity.height, image.height);
    change_pixels(image, format, [&](Rgba& value, int x, int y) {
        float sum = 0;
        for (const Tap& row : rows[y]) {
            for (const Tap& column : columns[x])
                sum += float(opacity.at(column.index, row.index)) * (column.weight * row.weight);
        }
        value.alpha = min(sum / 255, 1.0f);
    });
}

/// One mip level, whose clear pixels are given the colour that shows beside them.
template <class Pixel, class Format>
class Bleeder {
public:
    Bleeder(Pixel* pixels, const Format& format, const ImageLevel& level, const ImageLevel* coarser)
        : pixels_(pixels), format_(format), level_(level), coarser_(coarser) {}

    void bleed() const {
        // Other threads read the pixels, so what is written is only colour that none of them reads.
        tbb::parallel_for(0, level_.height, [&](int y) {
            for (int x = 0; x < level_.width; ++x) {
                Pixel& pixel = at(level_, x, y);
                if (format_.alpha(pixel) < least_alpha) fill(pixel, x, y);
            }
        });
    }

private:
    /// Below this, a pixel may be a clear one with a JPEG's noise in its opacity.
    static constexpr float least_alpha = 1.0f / 32;

    Pixel& at(const ImageLevel& level, int x, int y) const {
        return pixels_[level.offset + size_t(y) * size_t(level.width) + size_t(x)];
    }

    static void copy_color(const Pixel& from, Pixel& to) {
        if constexpr (std::is_same_v<Pixel, Rgba>) {
            to.rgb = from.rgb;
        } else {
            std::copy_n(from.begin(), 3, to.begin());
        }
    }

    static std::array<int, 3> around(int index, int size) {
        return {index == 0 ? size - 1 : index - 1, index, index + 1 == size ? 0 : index + 1};
    }

    void fill(Pixel& pixel, int x, int y) const {
        Rgba sum;
        for (const int row : around(y, level_.height)) {
            for (const int column : around(x, level_.width)) {
                const Pixel& other = at(level_, column, row);
                if (const float alpha = format_.alpha(other); alpha >= least_alpha)
                    sum += {format_.load(other).rgb * alpha, alpha};
            }
        }
        if (sum.alpha > 0) {
            copy_color(format_.store({sum.rgb / sum.alpha, 1}, x + y), pixel);
        } else if (coarser_ != nullptr && format_.alpha(pixel) == 0) {
            copy_color(
                at(*coarser_, min(x / 2, coarser_->width - 1), min(y / 2, coarser_->height - 1)),
                pixel);
        }
    }

    Pixel* pixels_;
    const Format& format_;
    ImageLevel level_;
    const ImageLevel* coarser_;
};

/// So that filtering, within a level or between two, finds no hidden colour at a cut-out's edge.
template <class Pixel, class Format>
void bleed_colors(Raster<Pixel>& image, const Format& format, std::span<const ImageLevel> levels) {
    for (size_t i = levels.size(); i-- > 0;) {
        Bleeder<Pixel, Format>(image.pixels.data(), format, levels[i],
                               i + 1 < levels.size() ? &levels[i + 1] : nullptr)
            .bleed();
    }
}

}  // namespace matprev
