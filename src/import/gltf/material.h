#pragma once

#include "import/gltf/images.h"
#include "spec/material.h"

namespace matprev::gltf {

/// A material, with what it needs to know of the primitives that have it.
struct MaterialUse {
    Property material;
    bool vertex_colors = false;
    double node_scale = 1;  ///< A volume's thickness is in the units of its mesh.
};

/// The UV sets that a material's textures use; at least one. That of its normal map comes first,
/// since tangents follow the first set.
std::vector<size_t> uv_sets_of(const Property& material);

/// As OpenPBR, or `unlit`. `unit` is a metre in the units of materials.
MaterialSpec read_material(const MaterialUse& use, const Images& images, double unit,
                           const LoadContext& context);

}  // namespace matprev::gltf
