#include "scene/assets.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "mesh/mtl.h"
#include "mesh/obj.h"

namespace matprev {
namespace {

class AssetLoader {
public:
    AssetLoader(const SceneSpec& scene, Models models, std::shared_ptr<Cache> cache)
        : scene_(scene), models_(models) {
        assets_.cache = std::move(cache);
        assets_.warnings = scene.warnings;
    }

    Assets load() {
        for (const ObjectSpec& object : scene_.objects) {
            attempt(object.place, object.mesh,
                    [&] { assets_.objects.push_back(load_object(object)); });
        }
        for (const ObjectAssets& object : assets_.objects) {
            for (const MaterialSpec& material : object.materials) load_material(material);
        }
        for (const LightSpec& light : scene_.lights) {
            if (!light.image) continue;
            assets_.environment =
                load_texture(*light.image, TextureKey::Use::color, Texture::Mips::none);
            assets_.environment_key =
                key_of({*light.image, TextureKey::Use::color}, Texture::Mips::none);
        }
        problems_.throw_if_any();
        return std::move(assets_);
    }

private:
    static std::string key_of(const TextureKey& key, Texture::Mips mips) {
        return fmt::format("texture {} {} {} {} {}", int(key.encoding), int(key.channel),
                           int(key.use), int(mips), version_of(key.file));
    }

    void warn_once(const Warnings& warnings) {
        for (const std::string& warning : warnings) {
            if (!contains(assets_.warnings, warning)) assets_.warnings.push_back(warning);
        }
    }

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

        const auto file = load_mesh(object);
        const std::vector<std::string>& slots = file->mesh.slot_names;
        std::map<std::string, MaterialSpec> by_name = object.named_materials;
        for (const auto& [name, material] : by_name) {
            if (!contains(slots, name)) {
                throw Error(fmt::format("{}: no face has the material \"{}\"\n  {}",
                                        object.mesh.string(), excerpt(name), suggest(name, slots)));
            }
        }
        if (!object.material && by_name.size() < slots.size()) add_libraries(*file, by_name);

        ObjectAssets result{file, {}};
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

    std::shared_ptr<const TracedMesh> load_mesh(const ObjectSpec& object) {
        const std::string key = fmt::format("mesh {} {} {}", object.smooth, version_of(object.mesh),
                                            object.mesh.string());
        auto file = assets_.cache->get(key, [&] {
            Warnings warnings;
            const ObjFile obj = read_obj(object.mesh, warnings);
            TracedMesh traced(build_mesh(obj.polygons, object.smooth));
            if (traced.mesh.area() == 0)
                throw Error(fmt::format("{}: no face has any area", object.mesh.string()));
            traced.libraries = obj.libraries;
            traced.warnings = warnings;
            return traced;
        });
        warn_once(file->warnings);
        return file;
    }

    void add_libraries(const TracedMesh& file, std::map<std::string, MaterialSpec>& by_name) {
        for (const fs::path& library : file.libraries) {
            assets_.files.push_back(library);
            if (is_file(library)) {
                by_name.merge(read_mtl(library, models_, assets_.warnings));
            } else {
                assets_.warnings.push_back(
                    fmt::format("{}: this material library is missing", library.string()));
            }
        }
    }

    void load_material(const MaterialSpec& material) {
        append(assets_.files, material.files);
        warn_once(material.warnings);
        const auto load = [&](const ParamSpec& parameter, TextureKey::Use use) {
            if (!parameter.texture) return;
            const auto [entry, added] = assets_.textures.try_emplace({*parameter.texture, use});
            if (added)
                entry->second = load_texture(*parameter.texture, use, mips_for(scene_.render));
        };
        for (size_t i = 0; i < material.parameters.size(); ++i) {
            load(material.parameters[i],
                 TextureKey::use_of(material.model->parameters[i].kind, scene_.render.color_space));
        }
        load(material.normal_map, TextureKey::Use::data);
    }

    std::shared_ptr<const Texture> load_texture(const TextureSpec& spec, TextureKey::Use use,
                                                Texture::Mips mips) {
        const TextureKey key(spec, use);
        std::shared_ptr<const Texture> texture;
        attempt(spec.place, spec.file, [&] {
            texture =
                assets_.cache->get(key_of(key, mips), [&] { return read_texture(key, mips); });
            warn_once(texture->warnings);
        });
        return texture;
    }

    const SceneSpec& scene_;
    Models models_;
    Assets assets_;
    Problems problems_;
};

}  // namespace

Assets load_assets(const SceneSpec& scene, Models models, std::shared_ptr<Cache> cache) {
    return AssetLoader(scene, models, std::move(cache)).load();
}

}  // namespace matprev
