#pragma once

#include "kernel/geometry/batch.h"
#include "kernel/geometry/texture.h"

namespace matprev {

/// A triangle's corner in world space, for per-vertex lighting.
struct Corner {
    Vec3 position, normal;
    Float weight;
};

/// Where a ray met a surface. Surfaces are two-sided, so normals are on the side of the ray.
struct SurfaceInteraction {
    Vec3 position;
    Vec3 face_normal;
    Vec3 smooth_normal;
    Vec3 normal;      ///< `smooth_normal`, bent by the normal map.
    Vec3 bulge;       ///< From the flat triangle to the curved surface that it stands for.
    Float clearance;  ///< The distance at which rounding cannot put a point behind the surface.
    Footprint footprint;
    Float side;               ///< -1 where the normals were turned over, and otherwise 1.
    Mask behind;              ///< The ray came from the object's inside.
    Vec3 tangent, bitangent;  ///< Along u and v, turned over with the normals. Only if `oriented`.
    /// The frame as it was interpolated, over the length of its normal: the tangent's part along
    /// `tangent`, the bitangent's length, and the tangent's part along `smooth_normal`.
    Vec3 raw_frame{1, 1, 0};
    UInt shell;  ///< As in MeshView::shells.

    Vec3 from_tangent_space(const Vec3& w) const {
        return tangent * w.x + bitangent * w.y + smooth_normal * w.z;
    }

    Vec3 bent_normal(const Vec3& w) const {
        return normalize(from_tangent_space({w.x, w.y, max(w.z, 1e-3f)}));
    }

    /// For a texel of a normal map. Bakers use MikkTSpace's frame as it is interpolated, without
    /// making it orthonormal (Mikkelsen 2008).
    Vec3 baked_normal(const Vec3& w) const {
        return normalize(from_tangent_space(
            {w.x * raw_frame.x, w.y * raw_frame.y, max(w.z, 1e-3f) + w.x * raw_frame.z}));
    }

    /// A bent normal can send a ray to the wrong side of the surface. This mirrors it back, which
    /// keeps its energy and stops it from meeting the same place again.
    Vec3 on_own_side(const Vec3& l, Mask through) const {
        const Float sign = select(through, Float(-1), Float(1)), height = dot(face_normal, l);
        const Mask wrong = (height * sign < 0) & (dot(smooth_normal, l) * sign < 0);
        return l - face_normal * where(wrong, 2 * height);
    }

    /// Bumps that face the light fade out just before the smooth surface would shadow them.
    Float bump_fade(const Vec3& bent, const Vec3& l) const {
        const Float cosine = dot(bent, l);
        return smoothstep(4 * dot(smooth_normal, l) / copysign(max(abs(cosine), 1e-6f), cosine));
    }

    /// A ray that leaves the surface without meeting it again. Grazing rays start from the curved
    /// surface, which keeps facets out of the shadow terminator (Hanika 2021). Steeper rays do not,
    /// so that a coarse mesh still receives shadows from nearby.
    Ray leave(const Vec3& direction, Mask through = {}) const {
        const Float grazing = saturate(1 - 4 * dot(face_normal, direction));
        const Vec3 offset = face_normal * clearance;
        return {position + select(through, -offset, offset + bulge * grazing), direction};
    }
};

SurfaceInteraction locate(const FrameView& frame, const SurfaceView& surface, const Path& path,
                          const Hit& hit);

/// The corners of the triangle that was hit. An analytic shape has none, and gives `point` itself.
std::array<Corner, 3> corners_around(const SurfaceInteraction& point, const ObjectView& object,
                                     const Hit& hit);

}  // namespace matprev
