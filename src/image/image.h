#pragma once

#include <vector>

#include "base/color.h"

namespace matprev {

/// Pixels in rows from the top.
struct Image {
    int width = 0, height = 0;
    std::vector<Rgba> pixels;

    Image() = default;
    Image(int columns, int rows)
        : width(columns), height(rows), pixels(size_t(columns) * size_t(rows)) {}

    Rgba& at(int x, int y) { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
    const Rgba& at(int x, int y) const { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
};

/// Averages areas when shrinking, which keeps the mean, and interpolates when enlarging.
Image resample(const Image& source, int width, int height);

}  // namespace matprev
