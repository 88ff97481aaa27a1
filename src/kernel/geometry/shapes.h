#pragma once

#include "kernel/geometry/batch.h"

// Rays against simple shapes, in the shape's own space. Directions there are not unit vectors,
// so that distances stay those of the world. A miss is at infinity.
namespace matprev {

inline Ray to_local(const Affine<float>& to_object, const Ray& ray) {
    return {to_object.point(ray.origin), to_object.vector(ray.direction)};
}

/// The discriminant comes from the ray's closest approach, which stays accurate far from the
/// sphere (Haines et al. 2019).
inline Float distance_to_sphere(const Ray& ray, Float near) {
    const Float scale = 1 / dot(ray.direction, ray.direction);
    const Float middle = -dot(ray.origin, ray.direction) * scale;
    const Vec3 closest = ray.origin + ray.direction * middle;
    const Float depth = 1 - dot(closest, closest);
    const Float half_chord = safe_sqrt(depth * scale);
    const Float distance =
        select(middle - half_chord > near, middle - half_chord, middle + half_chord);
    return select((depth >= 0) & (distance > near), distance, infinity);
}

inline Float distance_to_flat(const Ray& ray, Geometry outline, Float near) {
    const Float distance = -ray.origin.y / ray.direction.y;
    const Vec3 p = ray.origin + ray.direction * distance;
    const Float extent =
        outline == Geometry::disc ? square(p.x) + square(p.z) : max(abs(p.x), abs(p.z));
    // Of two shapes that lie back to back, each shows on its own side.
    const Float behind = select(ray.direction.y > 0, Float(1 + 0x1p-19f), Float(1));
    return select((extent <= 1) & (distance > near), distance * behind, infinity);
}

inline Float distance_to_shape(const ObjectView& object, const Ray& world_ray, Float near = 0) {
    const Ray ray = to_local(object.to_object, world_ray);
    return object.geometry == Geometry::sphere ? distance_to_sphere(ray, near)
                                               : distance_to_flat(ray, object.geometry, near);
}

/// Whether the ray meets a box around the origin within `distance`; it errs toward yes.
inline Mask meets_box(const Ray& ray, Float distance, const Float3& half_size) {
    const auto inverse = [](Float x) { return 1 / copysign(max(abs(x), 1e-20f), x); };
    const Vec3 scale(inverse(ray.direction.x), inverse(ray.direction.y), inverse(ray.direction.z));
    const Vec3 middle = -ray.origin * scale;
    const Vec3 reach = Vec3(half_size) * abs_each(scale) + abs_each(middle) * 1e-6f;
    return max(max_component(middle - reach), 0) <= min(min_component(middle + reach), distance);
}

}  // namespace matprev
