#pragma once

#include "contract/pixel_estimate.h"
#include "kernel/simd/math.h"

// A tile of an image and the pixels around it, one array for each channel.
namespace matprev {

class Plane {
public:
    static constexpr int apron = 19;
    /// A vector may start at a row's last pixel.
    static constexpr int stride = Reconstruction::tile_width + 2 * apron + 24;

    /// For `x` and `y` from the tile's corner.
    static int index(int x, int y) { return (y + apron) * stride + x + apron; }

    Float load(int at) const { return Float::load(&values_[size_t(at)]); }
    void store(int at, Float value) { value.store(&values_[size_t(at)]); }

    /// With weights of 1, 2 and 1 each way.
    Float blurred(int at) const {
        const auto across = [&](int middle) {
            return load(middle - 1) + 2 * load(middle) + load(middle + 1);
        };
        return (across(at - stride) + 2 * across(at) + across(at + stride)) * (1.0f / 16);
    }

private:
    std::array<float, size_t{stride} * (Reconstruction::tile_height + 2 * apron)> values_{};
};

struct Planes {
    Vec3 load(int at) const { return {x.load(at), y.load(at), z.load(at)}; }

    void store(int at, const Vec3& value) {
        x.store(at, value.x);
        y.store(at, value.y);
        z.store(at, value.z);
    }

    /// The mean of two opposite neighbours, less the pixel. It is 0 on any even slope.
    Vec3 bend(int at, int offset) const {
        return (load(at - offset) + load(at + offset)) * 0.5f - load(at);
    }

    Plane x, y, z;
};

}  // namespace matprev
