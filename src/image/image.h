#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/color.h"

namespace matprev {

/// Pixels in rows from the top.
struct Image {
    /// Unused capacity costs nothing, and saves a copy when mip levels are appended.
    enum class Room : uint8_t { exact, for_mips };

    int width = 0, height = 0;
    std::vector<Rgba> pixels;

    Image() = default;
    Image(int columns, int rows, Room room = Room::exact) : width(columns), height(rows) {
        const size_t count = size_t(columns) * size_t(rows);
        pixels.reserve(room == Room::exact ? count : count + count / 2);
        pixels.resize(count);
    }

    Rgba& at(int x, int y) { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
    const Rgba& at(int x, int y) const { return pixels[size_t(y) * size_t(width) + size_t(x)]; }
};

using Metadata = std::map<std::string, std::string>;

/// Averages areas when shrinking, which keeps the mean, and interpolates when enlarging.
Image resample(const Image& source, int width, int height);

}  // namespace matprev
