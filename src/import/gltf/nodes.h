#pragma once

#include "import/gltf/geometry.h"

namespace matprev::gltf {

inline constexpr size_t max_copies = 4'000'000;

/// A node with a mesh, where it stands in the scene.
struct MeshNode {
    Property mesh;
    size_t mesh_index = 0;
    Pose pose;
    std::vector<Transform> transforms;  ///< One for each copy.
    bool has_own_pose = false;          ///< It has a skin, or morph weights apart from its mesh's.
};

/// The visible meshes of the file's default scene.
std::vector<MeshNode> read_nodes(const Asset& asset);

}  // namespace matprev::gltf
