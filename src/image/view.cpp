#include "image/view.h"

#include "image/paint.h"

namespace matprev {
namespace {

/// Bayer's 8x8 matrix, from -0.5 to 0.5. A pattern that repeats compresses better than noise.
float threshold_at(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = 4 * rank + 2 * ((x ^ y) >> bit & 1) + (y >> bit & 1);
    return (float(rank) + 0.5f) / 64 - 0.5f;
}

/// More than rounding in floats explains, and little enough for one code to cover several pixels.
bool is_gentle(const Rgba& from, const Rgba& to) {
    const float levels = 255 * max_component(abs_each(to.rgb - from.rgb));
    return levels > 3e-4f && levels < 0.5f;
}

}  // namespace

Image dither(const Image& shown) {
    return generate(shown.width, shown.height, [&](int x, int y) {
        Rgba pixel = shown.at(x, y);
        // At the border, one neighbour stands for both.
        const auto neighbour = [](int index, int step, int size) {
            return std::clamp(
                index + step == -1 || index + step == size ? index - step : index + step, 0,
                size - 1);
        };
        const auto slopes_along = [&](int across, int down) {
            return std::ranges::all_of(std::array{-1, 1}, [&](int side) {
                return is_gentle(pixel, shown.at(neighbour(x, side * across, shown.width),
                                                 neighbour(y, side * down, shown.height)));
            });
        };
        if (slopes_along(0, 1) || slopes_along(1, 0)) pixel.rgb += Rgb(threshold_at(x, y) / 255);
        return to_codes(pixel, 255);
    });
}

}  // namespace matprev
