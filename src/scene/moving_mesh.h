#pragma once

#include <optional>

#include "contract/kernel_api.h"
#include "scene/traced_mesh.h"

// Meshes whose vertices a shader moves. They are moved anew for each frame, as a shader may go by
// the time, the camera and the object's place.
namespace matprev {

/// The triangles of one slot, or of all. Each has vertices and normals of its own, because a shader
/// may move the faces at a crease apart.
Mesh separate_triangles(const Mesh& mesh, std::optional<uint32_t> slot);

/// The plane of radius 1, with vertices enough to bend.
Mesh make_grid();

/// A mesh as one frame shows it.
class MovedMesh {
public:
    /// `object` shows `rest`, whose triangles are separate. `programs` has one for each slot, or
    /// one for all; a slot with none stays in place.
    MovedMesh(const Mesh& rest, std::span<const GraphView* const> programs, const FrameView& frame,
              const ObjectView& object, const KernelApi& kernel);

    /// Puts this in place of the mesh at rest.
    void replace(MeshView& rest) const;

    Mesh mesh;

private:
    std::shared_ptr<RTCSceneTy> bvh_;
};

}  // namespace matprev
