#include "scene/assets.h"

#include <fmt/format.h>

#include "mesh/mtl.h"
#include "mesh/obj.h"

namespace matprev {
namespace {

class AssetLoader {
public:
    AssetLoader(const SceneSpec& scene, Models models) : scene_(scene), models_(models) {}

    Assets load() {
        for (const ObjectSpec& object : scene_.objects) {
            attempt(object.place, object.mesh,
                    [&] { assets_.objects.push_back(load_object(object)); });
        }
        for (const ObjectAssets& object : assets_.objects) {
            for (const MaterialSpec& material : object.materials) load_textures(material);
        }
        for (const LightSpec& light : scene_.lights) {
            if (light.image) assets_.environment = load_image(*light.image, TextureKey::Use::color);
        }
        problems_.throw_if_any();
        return std::move(assets_);
    }

private:
    struct MeshFile {
        std::shared_ptr<const Mesh> mesh;
        std::vector<fs::path> libraries;
    };

    /// Adds to a fault in `file` the place that named it.
    template <class Step>
    void attempt(const std::string& place, const fs::path& file, Step step) {
        if (!file.empty()) assets_.files.push_back(file);
        try {
            step();
        } catch (const Error& error) {
            problems_.add(place == file ? error.what()
                                        : fmt::format("{}\n  (needed by {})", error.what(), place));
        }
    }

    ObjectAssets load_object(const ObjectSpec& object) {
        const MaterialSpec fallback = object.material.value_or(MaterialSpec(models_, "lambert"));
        if (object.shape != Shape::mesh) return {nullptr, {fallback}};

        const MeshFile& file = load_mesh(object);
        const std::vector<std::string>& slots = file.mesh->slot_names;
        std::map<std::string, MaterialSpec> by_name = object.named_materials;
        for (const auto& [name, material] : by_name) {
            if (std::ranges::count(slots, name) == 0) {
                throw Error(fmt::format("{}: no face has the material \"{}\"\n  {}",
                                        object.mesh.string(), excerpt(name), suggest(name, slots)));
            }
        }
        if (!object.material && by_name.size() < slots.size()) add_libraries(file, by_name);

        ObjectAssets result{file.mesh, {}};
        for (const std::string& slot : slots) {
            const auto found = by_name.find(slot);
            result.materials.push_back(found != by_name.end() ? found->second : fallback);
            if (found == by_name.end() && !object.material && !slot.empty()) {
                assets_.warnings.push_back(
                    fmt::format("{}: no MTL file defines \"{}\"; showing it in grey",
                                object.mesh.string(), excerpt(slot)));
            }
        }
        // With one material throughout, the slots need not be told apart.
        if (by_name.empty()) result.materials.resize(1, fallback);
        return result;
    }

    const MeshFile& load_mesh(const ObjectSpec& object) {
        MeshFile& cached = meshes_[{object.mesh, object.smooth}];
        if (!cached.mesh) {
            const ObjFile obj = read_obj(object.mesh, assets_.warnings);
            auto mesh = std::make_shared<const Mesh>(build_mesh(obj.polygons, object.smooth));
            if (mesh->area() == 0)
                throw Error(fmt::format("{}: no face has any area", object.mesh.string()));
            cached = {mesh, obj.libraries};
        }
        return cached;
    }

    void add_libraries(const MeshFile& file, std::map<std::string, MaterialSpec>& by_name) {
        for (const fs::path& library : file.libraries) {
            if (std::error_code reason; fs::is_regular_file(library, reason)) {
                assets_.files.push_back(library);
                by_name.merge(read_mtl(library, models_, assets_.warnings));
            } else {
                assets_.warnings.push_back(
                    fmt::format("{}: this material library is missing", library.string()));
            }
        }
    }

    void load_textures(const MaterialSpec& material) {
        const auto load = [&](const ParamSpec& parameter, TextureKey::Use use) {
            if (!parameter.texture) return;
            const auto [entry, added] = assets_.textures.try_emplace({*parameter.texture, use});
            if (added) entry->second = load_image(*parameter.texture, use);
        };
        for (size_t i = 0; i < material.parameters.size(); ++i) {
            load(material.parameters[i],
                 TextureKey::use_of(material.model->parameters[i].kind, scene_.render.color_space));
        }
        load(material.normal_map, TextureKey::Use::data);
    }

    Image load_image(const TextureSpec& texture, TextureKey::Use use) {
        Image image;
        attempt(texture.place, texture.file,
                [&] { image = decode_texture({texture, use}, assets_.warnings); });
        return image;
    }

    const SceneSpec& scene_;
    Models models_;
    Assets assets_;
    Problems problems_;
    std::map<std::pair<fs::path, bool>, MeshFile> meshes_;
};

}  // namespace

Assets load_assets(const SceneSpec& scene, Models models) {
    return AssetLoader(scene, models).load();
}

}  // namespace matprev
