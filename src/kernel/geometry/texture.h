#pragma once

#include "contract/frame_view.h"
#include "kernel/models/parameters.h"
#include "kernel/simd/memory.h"

namespace matprev {

/// Where a surface is in UV space, and how much of that space one sample stands for.
struct Footprint {
    Vec2 uv;
    Float area;
};

enum class Rows : uint8_t { repeat, clamp };

inline Row texel_at(const TextureView& texture, UInt index) {
    if (texture.codes == nullptr) return gather_rows(texture.texels, index);
    const UInt codes = gather(texture.codes, index);
    const auto value = [&](int shift) { return gather(texture.code_values, codes >> shift & 255); };
    return {{value(0), value(8), value(16)}, to_float(codes >> 24) / 255};
}

/// Bilinear. `at` runs from (0, 0) at the top left to (1, 1), and columns always repeat.
inline Row lookup_level(const TextureView& texture, UInt level, Vec2 at, Rows rows) {
    const Row shape = gather_rows(texture.levels.data(), level);
    const Float width = shape.xyz.y, height = shape.xyz.z;
    const Float x = saturate(fraction(at.x)) * width - 0.5f;
    const Float y = saturate(rows == Rows::repeat ? fraction(at.y) : at.y) * height - 0.5f;

    const auto inside = [](Float index, Float size, Rows rule) {
        if (rule == Rows::clamp) return to_uint(clamp(index, 0, size - 1));
        return to_uint(select(index < 0, size - 1, where(index < size, index)));
    };
    const UInt left = inside(floor(x), width, Rows::repeat);
    const UInt right = inside(floor(x) + 1, width, Rows::repeat);
    const auto along_row = [&](Float row) {
        const UInt start = as_bits(shape.xyz.x) + inside(row, height, rows) * to_uint(width);
        return mix(texel_at(texture, start + left), texel_at(texture, start + right), fraction(x));
    };
    return mix(along_row(floor(y)), along_row(floor(y) + 1), fraction(y));
}

/// The texture of `value`: bilinear, and blended between mip levels where it is minified.
[[gnu::noinline, gnu::flatten]] inline Row lookup_rgba(const ParamValue& value,
                                                       const Footprint& footprint) {
    const TextureView& texture = value.texture;
    const Vec2 at{footprint.uv.x * value.tiling.x + value.offset.x,
                  1 - (footprint.uv.y * value.tiling.y + value.offset.y)};
    const MipLevel& finest = texture.levels.front();
    const Float texels =
        footprint.area * abs(finest.width * value.tiling.x * finest.height * value.tiling.y);
    if (!any(texels > 1)) return lookup_level(texture, 0, at, Rows::repeat);

    const auto coarsest = uint32_t(texture.levels.size() - 1);
    const Float level = min(where(texels > 1, 0.5f * log2(texels)), float(coarsest));
    return mix(lookup_level(texture, to_uint(level), at, Rows::repeat),
               lookup_level(texture, min(to_uint(level) + 1, coarsest), at, Rows::repeat),
               fraction(level));
}

inline Color lookup(const ParamValue& value, const Footprint& footprint) {
    return lookup_rgba(value, footprint).xyz;
}

/// A map whose colours stand for directions in tangent space.
inline Vec3 lookup_vector(const ParamValue& map, const Footprint& footprint) {
    return (lookup(map, footprint) * 2 - Vec3(1)) * Vec3(map.constant);
}

}  // namespace matprev
