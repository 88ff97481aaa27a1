#pragma once

#include "base/cache.h"
#include "scene/loaded_textures.h"
#include "scene/traced_model.h"
#include "spec/scene_spec.h"

namespace matprev {

struct ObjectAssets {
    std::shared_ptr<const TracedModel> model;  ///< Only for an object that comes from a file.
    std::vector<MaterialSpec> materials;       ///< One for each of its slots, or one for all.

    /// The places in `materials` of the slots of one of the model's meshes, or one for all of them.
    std::vector<size_t> materials_of(size_t mesh_index) const {
        return materials.size() > 1 ? model->slots_of[mesh_index] : std::vector<size_t>{0};
    }
};

/// The decoded content of every file that a scene names.
struct Assets {
    std::vector<ObjectAssets> objects;
    LoadedTextures textures;
    std::shared_ptr<const Texture> environment;
    std::string environment_key;  ///< For the cache: it changes with the image.
};

/// Throws the faults of all the files together.
Assets load_assets(const SceneSpec& scene, const LoadContext& context);

}  // namespace matprev
