#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/color.h"

namespace matprev {

/// Asks for huge pages, as page faults would otherwise take longer than decoding.
void advise_huge_pages(void* start, size_t bytes);

/// Pixels in rows from the top.
template <class Pixel>
struct Raster {
    int width = 0, height = 0;
    std::vector<Pixel> pixels;

    Raster() = default;
    Raster(int columns, int rows) : width(columns), height(rows) {
        reserve(size_t(columns) * size_t(rows));
        pixels.resize(size_t(columns) * size_t(rows));
    }

    /// Makes room for `count` pixels. Unused room costs nothing.
    void reserve(size_t count) {
        if (count <= pixels.capacity()) return;
        pixels.reserve(count);
        advise_huge_pages(pixels.data(), count * sizeof(Pixel));
    }

    void grow_to(int rows) { pixels.resize(max(pixels.size(), size_t(rows) * size_t(width))); }

    Pixel& at(int x, int y) { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
    const Pixel& at(int x, int y) const { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
};

using Image = Raster<Rgba>;

/// Red, green, blue and alpha, as an 8-bit file holds them.
using Codes = std::array<uint8_t, 4>;
/// What each code of a colour channel stands for. They rise from 0 to 1.
using CodeValues = std::array<float, 256>;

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
