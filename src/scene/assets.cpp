#include "scene/assets.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "import/importers.h"
#include "scene/materials.h"

namespace matprev {
namespace {

class AssetLoader {
public:
    AssetLoader(const SceneSpec& scene, const LoadContext& context)
        : scene_(scene), context_(context) {}

    Assets load() {
        for (const ObjectSpec& object : scene_.objects) {
            attempt(object.place, object.mesh,
                    [&] { assets_.objects.push_back(load_object(object)); });
        }
        for (ObjectAssets& object : assets_.objects) {
            for (MaterialSpec& material : object.materials) add_material(material);
        }
        const TextureSpec* environment = nullptr;
        for (const LightSpec& light : scene_.lights) {
            if (light.image) environment = &*light.image;
        }
        if (environment != nullptr) textures_.push_back({*environment, TextureUse::environment});
        assets_.textures = load_textures(textures_, mips_for(scene_.render), context_, problems_);
        problems_.throw_if_any();
        if (environment != nullptr) {
            assets_.environment = assets_.textures.texture(*environment, TextureUse::environment);
            assets_.environment_key =
                assets_.textures.cache_key(*environment, TextureUse::environment);
        }
        return std::move(assets_);
    }

private:
    /// Adds to a fault in `file` the place that named it.
    template <class Step>
    void attempt(const std::string& place, const fs::path& file, Step step) {
        try {
            step();
        } catch (const Error& error) {
            problems_.add(place == file ? error.what()
                                        : fmt::format("{}\n  (needed by {})", error.what(), place));
        }
    }

    ObjectAssets load_object(const ObjectSpec& object) {
        const MaterialSpec fallback =
            object.material.value_or(MaterialSpec(context_.models, "lambert"));
        if (object.shape != Shape::mesh) return {nullptr, {fallback}};

        const auto model = load_model(object);
        const std::vector<std::string>& slots = model->slot_names;
        NamedMaterials by_name = object.named_materials;
        for (const auto& [name, material] : by_name) {
            if (!contains(slots, name)) {
                throw Error(fmt::format("{}: no face has the material \"{}\"\n  {}",
                                        object.mesh.string(), excerpt(name), suggest(name, slots)));
            }
        }
        if (!object.material && by_name.size() < slots.size()) {
            const double scale = std::cbrt(abs(object.transform.determinant()));
            by_name.merge(model->read_materials(context_, scale * scene_.material_units));
        }

        ObjectAssets result{model, {}};
        for (const std::string& slot : slots) {
            const auto found = by_name.find(slot);
            result.materials.push_back(found != by_name.end() ? found->second : fallback);
            if (found == by_name.end() && !object.material && !slot.empty()) {
                context_.warnings.push_back(
                    fmt::format("{}: no file defines the material \"{}\"; showing it in grey",
                                object.mesh.string(), excerpt(slot)));
            }
        }
        // With one material throughout, the slots need not be told apart.
        if (by_name.empty()) result.materials.resize(1, fallback);
        return result;
    }

    std::shared_ptr<const TracedModel> load_model(const ObjectSpec& object) {
        const std::string key = fmt::format("model {} {}", object.smooth, object.mesh.string());
        auto model = context_.cache.get(key, context_.disk, [&](Disk& disk) {
            Warnings warnings;
            ImportedModel imported = read_model(object.mesh, object.smooth, disk, warnings);
            return TracedModel(std::move(imported), warnings);
        });
        append(context_.warnings, model->warnings);
        return model;
    }

    void add_material(MaterialSpec& material) {
        append(context_.warnings, material.warnings);
        for (const auto& [spec, use] : textures_of(material, scene_.render.color_space))
            textures_.push_back({spec, use});
    }

    const SceneSpec& scene_;
    const LoadContext& context_;
    Assets assets_;
    std::vector<TextureRequest> textures_;
    Problems problems_;
};

}  // namespace

Assets load_assets(const SceneSpec& scene, const LoadContext& context) {
    return AssetLoader(scene, context).load();
}

}  // namespace matprev
