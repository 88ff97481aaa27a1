#pragma once

#include "kernel/geometry/texture.h"
#include "kernel/sampling/warps.h"

namespace matprev {

/// Radiance from one direction, and the density with which light sampling picks that direction.
struct Radiance {
    Color color;
    Float pdf;
};

/// The inverse of `lat_long_direction`, for a direction in the world.
inline Vec2 lat_long_position(const EnvironmentView& environment, const Vec3& direction) {
    const Vec3 local = environment.to_world.transposed(direction);
    return {0.5f + atan2(local.x, -local.z) * (0.5f / pi), acos(local.y) * (1 / pi)};
}

/// A latitude-longitude `texture` of the environment in the given direction; black without one.
inline Color lookup_direction(const EnvironmentView& environment, const TextureView& texture,
                              const Vec3& direction) {
    if (texture.texels == nullptr) return {};
    return lookup_level(texture, 0, lat_long_position(environment, direction),
                        Sampler{.wrap_v = Wrap::clamp})
               .xyz *
           Color(environment.tint);
}

/// The cell of the light grid at `at`, which lies in `direction`.
inline Radiance grid_radiance(const EnvironmentView& environment, Vec2 at, const Vec3& direction) {
    const uint32_t height = environment.grid_height;
    const UInt column = min(to_uint(at.x * float(2 * height)), 2 * height - 1);
    const UInt row = min(to_uint(at.y * float(height)), height - 1);
    const Row cell = gather_rows(environment.grid, row * (2 * height) + column);
    const Float ring = sqrt(square(direction.x) + square(direction.z));
    return {cell.xyz * Color(environment.tint), cell.w / max(2 * pi * pi * ring, 1e-6f)};
}

/// The light of the environment's image, for a ray that leaves the scene.
inline Radiance image_radiance(const EnvironmentView& environment, const Vec3& direction) {
    if (environment.grid == nullptr) return {};
    return grid_radiance(environment, lat_long_position(environment, direction), direction);
}

struct EnvironmentSample {
    Vec3 direction;
    Radiance radiance;
};

/// One lookup picks a square, and the Hilbert order of the squares keeps `u.x` stratified.
inline EnvironmentSample sample_environment(const EnvironmentView& environment, Vec2 u) {
    constexpr int column_bits = PackedSquare::column_bits, row_bits = PackedSquare::row_bits;
    const Float pick = u.x * float(environment.squares.size());
    const UInt packed = gather(environment.squares.data(), to_uint(pick));
    const Float column = to_float(packed & ((1U << column_bits) - 1));
    const Float row = to_float(packed >> column_bits & ((1U << row_bits) - 1));
    const Float side = power_of_two(packed >> (column_bits + row_bits));

    const float cell_height = 1 / float(environment.grid_height);
    const Vec2 at{(column + side * u.y) * (0.5f * cell_height),
                  (row + side * fraction(pick)) * cell_height};
    const Vec2 longitude = on_circle(at.x), polar = on_circle(0.5f * at.y);
    const Vec3 direction =
        environment.to_world.vector(Vec3(-polar.y * longitude.y, polar.x, polar.y * longitude.x));
    return {direction, grid_radiance(environment, at, direction)};
}

}  // namespace matprev
