#pragma once

#include <tbb/parallel_for.h>

#include "image/image.h"

// Resampling in any pixel format. A format has `load(pixel)`, which gives an Rgba, `alpha(pixel)`
// and `store(value, place)`, where `place` may steer the rounding.
namespace matprev {

struct FloatPixels {
    static Rgba load(const Rgba& pixel) { return pixel; }
    static float alpha(const Rgba& pixel) { return pixel.alpha; }
    static Rgba store(const Rgba& value, int /*place*/) { return value; }
};

struct Tap {
    int index;
    float weight;
};

/// For each new pixel, the old ones under a box as wide as the wider of the two.
std::vector<std::vector<Tap>> box_taps(int old_size, int new_size);

/// Whether a pixel's colour counts only as far as it is opaque.
enum class Averaging : uint8_t { plain, by_alpha };

template <Averaging averaging, class Pixel, class Format>
void resample_level(const Pixel* source, const ImageLevel& from, Pixel* target,
                    const ImageLevel& to, const Format& format) {
    // So that there is a mean where all are clear.
    constexpr float least_weight = 1e-6f;
    const auto columns = box_taps(from.width, to.width);
    const auto rows = box_taps(from.height, to.height);
    tbb::parallel_for(0, to.height, [&](int y) {
        Pixel* results = target + to.offset + size_t(y) * size_t(to.width);
        for (int x = 0; x < to.width; ++x) {
            Rgba sum;
            for (const Tap& row : rows[y]) {
                const Pixel* line = source + from.offset + size_t(row.index) * size_t(from.width);
                for (const Tap& column : columns[x]) {
                    const auto [rgb, alpha] = format.load(line[column.index]);
                    const float share = averaging == Averaging::by_alpha ? alpha + least_weight : 1;
                    sum += Rgba{rgb * share, alpha} * (column.weight * row.weight);
                }
            }
            if constexpr (averaging == Averaging::by_alpha)
                sum.rgb = sum.rgb / (sum.alpha + least_weight);
            results[x] = format.store(sum, x + y);
        }
    });
}

/// Appends the pixels of the smaller mip levels to those of `image`.
template <Averaging averaging, class Pixel, class Format>
void append_levels(Raster<Pixel>& image, const Format& format) {
    const std::vector<ImageLevel> levels = mip_levels(image.width, image.height);
    image.reserve(levels.back().end());
    image.pixels.resize(levels.back().end());
    for (size_t i = 1; i < levels.size(); ++i) {
        resample_level<averaging>(image.pixels.data(), levels[i - 1], image.pixels.data(),
                                  levels[i], format);
    }
}

}  // namespace matprev
