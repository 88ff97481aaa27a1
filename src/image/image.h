#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/color.h"

namespace matprev {

/// Pixels in rows from the top.
struct Image {
    int width = 0, height = 0;
    std::vector<Rgba> pixels;

    Image() = default;
    Image(int columns, int rows) : width(columns), height(rows) {
        reserve(size_t(columns) * size_t(rows));
        pixels.resize(size_t(columns) * size_t(rows));
    }

    /// Makes room for `count` pixels, in huge pages if they are many. Unused room costs nothing.
    void reserve(size_t count);

    Rgba& at(int x, int y) { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
    const Rgba& at(int x, int y) const { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
};

using Metadata = std::map<std::string, std::string>;

/// Averages areas when shrinking, which keeps the mean, and interpolates when enlarging.
Image resample(const Image& source, int width, int height);

/// A part of `Image::pixels` that is a picture by itself.
struct ImageLevel {
    size_t offset = 0;
    int width = 0, height = 0;

    size_t end() const { return offset + size_t(width) * size_t(height); }
};

/// The mip levels of an image of this size, from itself down to one pixel.
std::vector<ImageLevel> mip_levels(int width, int height);

/// Appends the pixels of the smaller mip levels to those of `image`.
void append_mips(Image& image);

}  // namespace matprev
