#pragma once

#include "integrator/batch.h"
#include "integrator/texture.h"

namespace matprev {

/// A triangle's corner in world space, for per-vertex lighting.
struct Corner {
    Vec3 position, normal;
    Float weight;
};

/// Where a ray met a surface. Surfaces are two-sided, so normals are on the side of the ray.
struct SurfacePoint {
    Vec3 position;
    Vec3 face_normal;
    Vec3 smooth_normal;
    Vec3 normal;      ///< `smooth_normal`, bent by the normal map.
    Vec3 bulge;       ///< From the flat triangle to the curved surface that it stands for.
    Float clearance;  ///< The distance at which rounding cannot put a point behind the surface.
    Footprint footprint;

    /// A ray that leaves the surface without meeting it again. Grazing rays start from the curved
    /// surface, which keeps facets out of the shadow terminator (Hanika 2021). Steeper rays do not,
    /// so that a coarse mesh still receives shadows from nearby.
    Ray leave(const Vec3& direction) const {
        const Float grazing = saturate(1 - 4 * dot(face_normal, direction));
        return {position + face_normal * clearance + bulge * grazing, direction};
    }
};

SurfacePoint locate(const FrameView& frame, const SurfaceView& surface, const Path& path,
                    const Hit& hit);

/// The corners of the triangle that was hit. An analytic shape has none, and gives `point` itself.
std::array<Corner, 3> corners_around(const SurfacePoint& point, const ObjectView& object,
                                     const Hit& hit);

}  // namespace matprev
