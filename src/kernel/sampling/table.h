#pragma once

#include <vector>

#include "kernel/simd/math.h"
#include "kernel/simd/memory.h"

namespace matprev {

/// A function on the unit cube, tabulated at `Sizes` points along each axis and interpolated.
template <uint32_t... Sizes>
class Table {
public:
    static constexpr size_t axes = sizeof...(Sizes);
    using Point = std::array<Float, axes>;

    /// `function` takes a Point, and so gives a vector of entries at a time.
    template <class Function>
    explicit Table(Function function) : cells_(count) {
        std::vector<float> values(count + sizes[0] + 1 + lanes);
        for (size_t first = 0; first < count; first += lanes) {
            Point point;
            Float rest = to_float(UInt::counting_from(first));
            for (size_t axis = 0; axis < axes; ++axis) {
                const auto size = float(sizes[axis]);
                const Float above = floor((rest + 0.5f) / size);
                point[axis] = (rest - above * size) / (size - 1);
                rest = above;
            }
            function(point).store(&values[first]);
        }
        for (size_t i = 0; i < count; ++i)
            cells_[i] = {{values[i], values[i + 1], values[i + sizes[0]]},
                         values[i + sizes[0] + 1]};
    }

    Float at(Point point) const {
        UInt index;
        for (size_t axis = 0; axis < axes; ++axis) {
            const Float place = saturate(point[axis]) * (float(sizes[axis]) - 1.00001f);
            index = index + to_uint(place) * stride(axis);
            point[axis] = fraction(place);
        }
        const Row corners = blend<axes - 1>(index, point);
        return mix(mix(corners.xyz.x, corners.xyz.y, point[0]),
                   mix(corners.xyz.z, corners.w, point[0]), point[1]);
    }

private:
    static constexpr std::array sizes{Sizes...};
    static constexpr size_t count = (size_t{Sizes} * ...);

    static constexpr uint32_t stride(size_t axis) {
        return axis == 0 ? 1 : sizes[axis - 1] * stride(axis - 1);
    }

    template <size_t Axis>
    Row blend(UInt index, const Point& shares) const {
        if constexpr (Axis == 1) {
            return gather_rows(cells_.data(), index);
        } else {
            return mix(blend<Axis - 1>(index, shares),
                       blend<Axis - 1>(index + stride(Axis), shares), shares[Axis]);
        }
    }

    std::vector<Rgba> cells_;  ///< Each holds its four corners along the first two axes.
};

}  // namespace matprev
