#pragma once

#include <map>
#include <memory>

#include "config/scene_spec.h"
#include "mesh/mesh.h"
#include "scene/texture.h"

namespace matprev {

struct ObjectAssets {
    std::shared_ptr<const Mesh> mesh;     ///< Only for an object that comes from a file.
    std::vector<MaterialSpec> materials;  ///< One for each slot, or one for all.
};

/// The decoded content of every file that a scene names.
struct Assets {
    std::vector<ObjectAssets> objects;
    std::map<TextureKey, Image> textures;
    Image environment;
    std::vector<fs::path> files;
    Warnings warnings;
};

/// Throws the faults of all the files together.
Assets load_assets(const SceneSpec& scene, Models models);

}  // namespace matprev
