#pragma once

#include <bit>

#include "kernel/geometry/batch.h"
#include "kernel/sampling/warps.h"

namespace matprev {

struct EmitterPoint {
    Vec3 position, normal;
    UInt surface, triangle;
    Mask hidden;  ///< It lies on the far side of its own sphere.
};

/// A point with the density `emitter_density` of its surface.
inline EmitterPoint sample_emitter(const Emitters& emitters, const Vec3& from, Float u_shape,
                                   Vec2 u) {
    const auto last = uint32_t(emitters.shapes.size() - 1);
    UInt index;
    for (uint32_t step = std::bit_floor(last); step > 0; step /= 2) {
        const UInt next = min(index + step, last);
        index = select(gather(emitters.chance_before, next) <= u_shape, next, index);
    }
    const auto row = [&](uint32_t part) {
        return gather_rows(emitters.shapes.data(), index * 3 + part);
    };
    const Row origin = row(0), first = row(1), second = row(2);
    const Float root = sqrt(u.x);
    EmitterPoint point{origin.xyz + first.xyz * (root * u.y) + second.xyz * (root * (1 - u.y)),
                       normalize(cross(first.xyz, second.xyz)),
                       as_bits(origin.w),
                       as_bits(second.w),
                       {}};
    if (const Mask round = first.w > 0; any(round)) {
        const Vec3 offset = from - origin.xyz;
        const Vec3 normal = around({0, 1, 0}, 1 - 2 * u.x, u.y);
        point.position = select(round, origin.xyz + normal * first.w, point.position);
        point.normal = select(round, normal, point.normal);
        point.hidden = round & (length(offset) > first.w) & (dot(normal, offset) < first.w);
    }
    return point;
}

/// A density per unit of area, as one per steradian.
inline Float per_steradian(Float density, Float distance, Float cosine) {
    return density * square(distance) / max(abs(cosine), 1e-6f);
}

/// What stands for the density `pdf` in MIS weights. BSDF samples find whatever covers much of the
/// sky with less noise and no further ray, so that is left to them.
inline Float weighing_pdf(Float pdf) { return max(pdf - 0.5f, 0); }

}  // namespace matprev
