#pragma once

#include "kernel/geometry/batch.h"

namespace matprev {

/// The triangle that was hit, in the object's own space.
struct Facet {
    std::array<Vec3, 3> positions, normals;
    std::array<Vec2, 3> uvs;
    std::array<Float, 3> weights;

    Facet(const MeshView& mesh, const Hit& hit)
        : weights{1 - hit.barycentric.x - hit.barycentric.y, hit.barycentric.x, hit.barycentric.y} {
        const Vec3 indices = gather_rows(mesh.triangles, hit.triangle).xyz;
        const auto fetch = [&](size_t corner, Float index) {
            const UInt row = as_bits(index) << 1;
            const Row first = gather_rows(mesh.vertices, row);
            const Row second = gather_rows(mesh.vertices, row + 1);
            positions[corner] = first.xyz;
            normals[corner] = second.xyz;
            uvs[corner] = {first.w, second.w};
        };
        fetch(0, indices.x);
        fetch(1, indices.y);
        fetch(2, indices.z);
        // A flat triangle has no normals, so that it can share its vertices.
        if (const Mask flat = dot(normals[0], normals[0]) <= 0; any(flat)) {
            const Vec3 n =
                normalize(cross(positions[1] - positions[0], positions[2] - positions[0]));
            for (Vec3& normal : normals) normal = select(flat, n, normal);
        }
    }

    template <class Value>
    Value blend(const std::array<Value, 3>& at) const {
        return at[0] + (at[1] - at[0]) * weights[1] + (at[2] - at[0]) * weights[2];
    }
};

}  // namespace matprev
