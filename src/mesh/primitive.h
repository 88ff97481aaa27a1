#pragma once

#include <span>

#include "mesh/mesh.h"

namespace matprev {

/// Faces of one material, with one index for all that a vertex has, as GPUs take them. Each list by
/// vertex is empty or as long as `positions`.
struct Primitive {
    std::vector<Float3> positions, normals;
    std::vector<Float2> uvs;
    VertexExtras extras;
    std::vector<uint32_t> indices;        ///< Face after face.
    std::vector<uint32_t> corner_counts;  ///< Of each face; empty if all are triangles.
    std::string slot_name;

    size_t face_count() const {
        return corner_counts.empty() ? indices.size() / 3 : corner_counts.size();
    }
    size_t triangle_count() const { return indices.size() - 2 * face_count(); }
};

/// One copy of an item in a list of primitives or meshes.
struct Instance {
    size_t index = 0;
    Transform transform;
};

/// Moves a primitive's vertex, with its normal and tangent.
void transform_vertex(const Transform& transform, Primitive& primitive, size_t vertex);

/// The instances as one mesh. `smooth` is as for `build_mesh`.
Mesh merge(std::span<const Primitive> primitives, std::span<const Instance> instances, bool smooth);

}  // namespace matprev
