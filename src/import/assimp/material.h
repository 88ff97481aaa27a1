#pragma once

#include "import/assimp/reader.h"
#include "spec/load_context.h"
#include "spec/material.h"

namespace matprev::assimp {

/// What all the materials of a file share.
struct MaterialSource {
    fs::path file;
    std::vector<std::shared_ptr<const EmbeddedImage>> images;
    bool from_blender = false;  ///< It keeps PBR values in the Phong properties.
};

/// A Phong or Lambert material, or a physical one of Maya or 3ds Max, as OpenPBR.
MaterialSpec read_material(const Material& material, const MaterialSource& source,
                           const LoadContext& context);

}  // namespace matprev::assimp
