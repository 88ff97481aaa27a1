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

inline Float from_wide_code(UInt code) {
    constexpr uint32_t offset = WideCode::bits_of_one - (WideCode::one << WideCode::dropped_bits);
    return select(UInt(WideCode::one) > code, square(to_float(code) * (1.0f / WideCode::one)),
                  as_float((code << WideCode::dropped_bits) + offset));
}

/// Out of line, so that look-ups of smaller textures stay short.
[[gnu::noinline]] inline Row wide_texel_at(const TextureView& texture, UInt index) {
    const UInt first = index * texture.wide_channels;
    const UInt low = gather(texture.wide_codes, first >> 1);
    const UInt high = gather(texture.wide_codes, (first >> 1) + 1);
    const Mask is_aligned = (first & 1) == 0;
    return {{from_wide_code(select(is_aligned, low & 0xffff, low >> 16)),
             from_wide_code(select(is_aligned, low >> 16, high & 0xffff)),
             from_wide_code(select(is_aligned, high & 0xffff, high >> 16))},
            texture.wide_channels == 4 ? from_wide_code(high >> 16) : Float(1)};
}

inline Row texel_at(const TextureView& texture, UInt index) {
    if (texture.texels != nullptr) return gather_rows(texture.texels, index);
    if (texture.codes == nullptr) return wide_texel_at(texture, index);
    const UInt codes = gather(texture.codes, index);
    const auto value = [&](int shift) { return gather(texture.code_values, codes >> shift & 255); };
    return {{value(0), value(8), value(16)}, to_float(codes >> 24) / 255};
}

/// The two texels on either side of a coordinate along one axis, and the share of the second.
struct TexelPair {
    UInt first, second;
    Float share;
};

inline TexelPair texels_around(Float at, Float size, Wrap wrap, bool nearest) {
    if (wrap == Wrap::repeat) at = fraction(at);
    if (wrap == Wrap::mirror) at = 1 - abs(1 - 2 * fraction(0.5f * at));
    const Float x = nearest ? floor(saturate(at) * size) : saturate(at) * size - 0.5f;
    const auto inside = [&](Float index) {
        if (wrap != Wrap::repeat) return to_uint(where(index > 0, min(index, size - 1)));
        return to_uint(select(index < 0, size - 1, where(index < size, index)));
    };
    return {inside(floor(x)), inside(floor(x) + 1), fraction(x)};
}

/// `at` runs from (0, 0) at the top left to (1, 1).
inline Row lookup_level(const TextureView& texture, UInt level, Vec2 at, const Sampler& sampler) {
    const Row shape = gather_rows(texture.levels.data(), level);
    const Float width = shape.xyz.y, height = shape.xyz.z;
    const TexelPair x = texels_around(at.x, width, sampler.wrap_u, sampler.nearest);
    const TexelPair y = texels_around(at.y, height, sampler.wrap_v, sampler.nearest);
    const auto along_row = [&](UInt row) {
        const UInt start = as_bits(shape.xyz.x) + row * to_uint(width);
        return mix(texel_at(texture, start + x.first), texel_at(texture, start + x.second),
                   x.share);
    };
    return mix(along_row(y.first), along_row(y.second), y.share);
}

/// Bilinear or nearest, and blended between mip levels where the image is minified.
[[gnu::noinline, gnu::flatten]] inline Row filter_image(const TextureView& texture,
                                                        const Footprint& footprint) {
    const Vec2 at{footprint.uv.x, 1 - footprint.uv.y};
    const MipLevel& finest = texture.levels.front();
    const Float texels = footprint.area * (finest.width * finest.height);
    if (!any(texels > 1)) return lookup_level(texture, 0, at, texture.sampler);

    const auto coarsest = uint32_t(texture.levels.size() - 1);
    const Float level = min(where(texels > 1, 0.5f * log2(texels)), float(coarsest));
    return mix(lookup_level(texture, to_uint(level), at, texture.sampler),
               lookup_level(texture, min(to_uint(level) + 1, coarsest), at, texture.sampler),
               fraction(level));
}

inline Row filter_channel(const TextureView& texture, const Footprint& footprint) {
    const Row texel = filter_image(texture, footprint);
    switch (texture.channel) {
        case Channel::red: return {Vec3(texel.xyz.x), texel.w};
        case Channel::green: return {Vec3(texel.xyz.y), texel.w};
        case Channel::blue: return {Vec3(texel.xyz.z), texel.w};
        case Channel::alpha: return {Vec3(texel.w), texel.w};
        default: return texel;
    }
}

/// A texture that covers only part of UV space, with a border or as UDIM tiles.
[[gnu::noinline]] inline Row sample_bounded(const TextureView& texture,
                                            const Footprint& footprint) {
    const Sampler& sampler = texture.sampler;
    const Vec2 uv = footprint.uv;
    Row result{Vec3(sampler.border.rgb), sampler.border.alpha};
    const auto take = [&](Mask mask, const TextureView& image, Vec2 at) {
        const Row texel = filter_channel(image, {at, footprint.area});
        result = {select(mask, texel.xyz, result.xyz), select(mask, texel.w, result.w)};
    };
    if (texture.tiles == nullptr) {
        const auto beyond = [](Float at, Wrap wrap) {
            return wrap == Wrap::border ? (at < 0) | (at > 1) : Mask();
        };
        take(!(beyond(uv.x, sampler.wrap_u) | beyond(uv.y, sampler.wrap_v)), texture, uv);
        return result;
    }
    const Vec2 corner{floor(uv.x), floor(uv.y)};
    const Float number = corner.x + corner.y * float(udim_columns);
    Mask left = (corner.x >= 0) & (corner.x < float(udim_columns)) & (corner.y >= 0) &
                (number < float(texture.tile_count));
    while (any(left)) {
        const uint32_t tile = min_of_lanes(select(left, to_uint(number), UInt(texture.tile_count)));
        const Mask here = left & (to_uint(number) == tile);
        if (!texture.tiles[tile].levels.empty()) take(here, texture.tiles[tile], uv - corner);
        left = left & !here;
    }
    return result;
}

/// UV (0, 0) is the bottom left of the image.
inline Row sample_texture(const TextureView& texture, const Footprint& footprint) {
    const bool is_bounded = texture.tiles != nullptr || texture.sampler.wrap_u == Wrap::border ||
                            texture.sampler.wrap_v == Wrap::border;
    return is_bounded ? sample_bounded(texture, footprint) : filter_channel(texture, footprint);
}

/// The texture of `value`, tiled and offset.
[[gnu::noinline]] inline Row lookup_rgba(const ParamValue& value, const Footprint& footprint) {
    const Vec2 uv{footprint.uv.x * value.tiling.x + value.offset.x,
                  footprint.uv.y * value.tiling.y + value.offset.y};
    return sample_texture(value.texture,
                          {uv, footprint.area * abs(value.tiling.x * value.tiling.y)});
}

inline Color lookup(const ParamValue& value, const Footprint& footprint) {
    return lookup_rgba(value, footprint).xyz;
}

/// A map whose colours stand for directions in tangent space.
inline Vec3 lookup_vector(const ParamValue& map, const Footprint& footprint) {
    return (lookup(map, footprint) * 2 - Vec3(1)) * Vec3(map.constant);
}

}  // namespace matprev
