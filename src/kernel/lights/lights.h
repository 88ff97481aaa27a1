#pragma once

#include "kernel/geometry/batch.h"
#include "kernel/lights/environment.h"
#include "kernel/sampling/warps.h"

namespace matprev {

/// Light that reaches a point from one direction, if nothing is in the way.
struct LightSample {
    Vec3 direction;
    Float distance = infinity;
    Color color;  ///< Radiance; for a punctual light, what R multiplies.
    Float pdf;    ///< Per steradian; unused for a punctual light.
};

inline LightSample toward(const Vec3& target, const Vec3& position) {
    const Float distance = max(length(target - position), 1e-9f);
    return {(target - position) / distance, distance, {}, {}};
}

inline LightSample punctual_light(const LightView& light, const Vec3& position) {
    const Vec3 axis(light.frame.z);
    if (light.kind == LightKind::directional) return {axis, infinity, Color(light.color), {}};

    LightSample incident = toward(Vec3(light.frame.origin), position);
    Float falloff = 1 / square(incident.distance);
    if (light.kind == LightKind::spot) {
        falloff = falloff * smoothstep((dot(incident.direction, axis) - light.cos_outer) /
                                       max(light.cos_inner - light.cos_outer, 1e-7f));
    }
    incident.color = Color(light.color) * falloff;
    return incident;
}

/// A rect shines from one side, and is sampled uniformly by area.
inline Radiance rect_radiance(const LightView& light, const Vec3& direction, Float distance) {
    const float area = 4 * length(light.frame.x) * length(light.frame.y);
    const Float cosine = dot(direction, Vec3(light.frame.z));
    return {where(cosine > 0, Color(light.color)), square(distance) / max(area * cosine, 1e-20f)};
}

/// The radiance of a rect along `ray`; black unless the ray crosses it within `limit`.
/// The density is for a point that lies `passed` before the ray's origin.
inline Radiance rect_along(const LightView& light, const Ray& ray, Float limit, Float passed) {
    const Vec3 offset = ray.origin - Vec3(light.frame.origin);
    const Vec3 normal(light.frame.z);
    const Float distance = -dot(offset, normal) / dot(ray.direction, normal);
    const Vec3 p = offset + ray.direction * distance;
    const auto within = [&](const Float3& half_side) {
        return abs(dot(p, Vec3(half_side))) <= dot(half_side, half_side);
    };
    const Mask crosses =
        (distance > 0) & (distance < limit) & within(light.frame.x) & within(light.frame.y);
    const Radiance radiance = rect_radiance(light, ray.direction, passed + distance);
    return {where(crosses, radiance.color), where(crosses, radiance.pdf)};
}

/// The direction of a shadow ray toward a directional light with soft shadows.
inline Vec3 stray_direction(const LightView& light, Vec2 u) {
    const Vec2 offset = in_disc(u) * light.shadow_spread;
    return normalize(light.frame.vector(Vec3(offset.x, offset.y, 1)));
}

/// Physical models see such a light as a disc, whose size shows in their highlights.
inline Radiance disc_radiance(const LightView& light, const Vec3& direction) {
    const Vec3 local = light.frame.transposed(direction);
    // The margin keeps the disc's own samples inside it.
    const Mask within = (local.z > 0) & (square(local.x) + square(local.y) <=
                                         square(1.001f * light.shadow_spread * local.z));
    const Float pdf = where(within, 1 / (pi * square(light.shadow_spread * local.z) * local.z));
    return {Color(light.color) * (pi * pdf), pdf};
}

/// A random direction toward a rect, a disc or the environment.
inline LightSample sample_extended_light(const FrameView& frame, const LightView& light,
                                         const Vec3& position, Vec2 u) {
    if (light.kind == LightKind::environment) {
        const EnvironmentSample sample = sample_environment(frame.environment, u);
        return {sample.direction, infinity, sample.radiance.color, sample.radiance.pdf};
    }
    if (light.kind == LightKind::directional) {
        const Vec3 direction = stray_direction(light, u);
        const Radiance radiance = disc_radiance(light, direction);
        return {direction, infinity, radiance.color, radiance.pdf};
    }
    LightSample incident = toward(light.frame.point(Vec3(2 * u.x - 1, 2 * u.y - 1, 0)), position);
    const Radiance radiance = rect_radiance(light, incident.direction, incident.distance);
    incident.color = radiance.color;
    incident.pdf = radiance.pdf;
    return incident;
}

}  // namespace matprev
