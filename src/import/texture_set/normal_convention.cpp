#include "import/texture_set/normal_convention.h"

#include <cmath>

#include "image/read.h"

namespace matprev {
namespace {

/// Red is -dh/dx for a height h, and green is dh/dy in OpenGL, with y down the image. So
/// d(red)/dy and d(green)/dx are opposite in OpenGL and equal in DirectX: both are d2h/dxdy.
NormalConvention convention_of(const Raster<Codes>& image) {
    constexpr int max_rows = 256;
    double agreeing = 0, count = 0;
    for (int y = 1; y + 1 < image.height; y += image.height / max_rows + 1) {
        for (int x = 1; x + 1 < image.width; ++x) {
            const int red = image.at(x, y + 1)[0] - image.at(x, y - 1)[0];
            const int green = image.at(x + 1, y)[1] - image.at(x - 1, y)[1];
            // Signs only, or the seams of a baked map would outweigh all else.
            if (std::abs(red) < 2 || std::abs(green) < 2) continue;
            agreeing += red * green > 0 ? 1 : -1;
            ++count;
        }
    }
    // Well beyond both chance and what compression does.
    if (std::abs(agreeing) <= max(6 * std::sqrt(count), 0.1 * count))
        return NormalConvention::unclear;
    return agreeing > 0 ? NormalConvention::directx : NormalConvention::opengl;
}

struct Finding {
    NormalConvention convention;

    static size_t bytes() { return sizeof(Finding); }
};

}  // namespace

NormalConvention find_normal_convention(const fs::path& file, Disk& disk, Cache& cache) {
    const auto find = [&](Disk& own) {
        return Finding{convention_of(ImageReader(ImageSource{own.open(file)}).read_codes())};
    };
    return cache.get("normal convention " + file.string(), disk, find)->convention;
}

}  // namespace matprev
