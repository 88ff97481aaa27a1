#pragma once

#include <vector>

#include "contract/frame_view.h"

namespace matprev {

/// What Emitters points to.
struct EmitterTable {
    std::vector<Emitter> shapes;
    std::vector<float> chance_before;
};

/// Lists the frame's glowing shapes, and sets the `emitter_density` of their surfaces.
EmitterTable list_emitters(const FrameView& frame, std::span<SurfaceOptics> optics);

/// Calls `visit(index, surface, corners in world space)` for each triangle of a mesh whose surface
/// is `wanted`.
template <class Wanted, class Visit>
void for_each_triangle(const FrameView& frame, Wanted wanted, Visit visit) {
    std::vector<bool> has_some(frame.objects.size());
    for (uint32_t surface = 0; surface < frame.surfaces.size(); ++surface) {
        if (wanted(surface)) has_some[frame.surfaces[surface].object] = true;
    }
    for (size_t i = 0; i < frame.objects.size(); ++i) {
        const ObjectView& object = frame.objects[i];
        const MeshView& mesh = object.mesh;
        for (uint32_t index = 0; has_some[i] && index < mesh.triangle_count; ++index) {
            const Triangle& triangle = mesh.triangles[index];
            const uint32_t surface = object.first_surface + (mesh.single_slot ? 0 : triangle.slot);
            const auto corner = [&](size_t which) {
                return object.to_world.point(mesh.vertices[triangle.vertices[which]].position);
            };
            if (wanted(surface)) visit(index, surface, std::array{corner(0), corner(1), corner(2)});
        }
    }
}

}  // namespace matprev
