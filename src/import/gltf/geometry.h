#pragma once

#include "import/gltf/asset.h"
#include "mesh/primitive.h"

namespace matprev::gltf {

/// What a primitive's vertices depend on, besides its own accessors.
struct Pose {
    std::vector<double> morph_weights;
    std::vector<Transform> joints;  ///< From the bind pose to the scene; empty without a skin.
};

/// Whether it has triangles, as opposed to points or lines.
bool is_surface(const Property& primitive);

/// `uv_sets` says which of the file's become the first and the second.
Primitive read_primitive(const Asset& asset, const Property& primitive, const Pose& pose,
                         std::span<const size_t> uv_sets);

}  // namespace matprev::gltf
