#pragma once

#include <tbb/parallel_for.h>

#include "image/image.h"

namespace matprev {

/// The image whose pixels are `pixel_at(x, y)`, computed in parallel.
template <class PixelAt>
Image generate(int width, int height, PixelAt pixel_at) {
    Image image(width, height);
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = pixel_at(x, y);
    });
    return image;
}

/// The opaque image of `color_at(u, v)`, which runs from (0, 0) at the top left to (1, 1).
template <class ColorAt>
Image paint(int width, int height, ColorAt color_at) {
    return generate(width, height, [&](int x, int y) {
        return Rgba{color_at((float(x) + 0.5f) / float(width), (float(y) + 0.5f) / float(height)),
                    1};
    });
}

}  // namespace matprev
