#include "scene/assets.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include "base/lists.h"
#include "import/obj/mtl.h"
#include "import/obj/obj.h"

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
            for (const MaterialSpec& material : object.materials) add_material(material);
        }
        for (const LightSpec& light : scene_.lights) {
            if (light.image) add_texture(*light.image, TextureKey::Use::environment);
        }
        load_textures();
        problems_.throw_if_any();
        return std::move(assets_);
    }

private:
    struct WantedTexture {
        TextureKey key;
        std::string place, cache_key;
        std::optional<Texture> decoded{};
    };

    Texture::Mips mips_of(const TextureKey& key) const {
        return key.use == TextureKey::Use::environment ? Texture::Mips::none
                                                       : mips_for(scene_.render);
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

    void add_material(const MaterialSpec& material) {
        append(assets_.files, material.files);
        warn_once(material.warnings);
        const auto add = [&](const ParamSpec& parameter, TextureKey::Use use) {
            if (parameter.texture) add_texture(*parameter.texture, use);
        };
        for (size_t i = 0; i < material.parameters.size(); ++i) {
            add(material.parameters[i],
                TextureKey::use_of(material.model->parameters[i].kind, scene_.render.color_space));
        }
        add(material.normal_map, TextureKey::Use::data);
    }

    void add_texture(const TextureSpec& spec, TextureKey::Use use) {
        const TextureKey key(spec, use);
        if (!assets_.textures.try_emplace(key).second) return;
        wanted_.push_back(
            {key, spec.place,
             fmt::format("texture {} {} {} {} {}", int(key.encoding), int(key.channel), int(use),
                         int(mips_of(key)), version_of(key.file))});
    }

    /// One file keeps only one or two cores busy, so they are decoded side by side.
    void load_textures() {
        Cache& cache = *assets_.cache;
        tbb::parallel_for_each(wanted_, [&](WantedTexture& texture) {
            if (cache.has(texture.cache_key)) return;
            // A faulty file is tried again below, where faults are reported in order.
            Problems().attempt(
                [&] { texture.decoded = read_texture(texture.key, mips_of(texture.key)); });
        });
        for (auto& [key, place, cache_key, decoded] : wanted_) {
            attempt(place, key.file, [&] {
                const auto texture = cache.get(cache_key, [&] {
                    return decoded ? std::move(*decoded) : read_texture(key, mips_of(key));
                });
                warn_once(texture->warnings);
                assets_.textures[key] = texture;
                if (key.use != TextureKey::Use::environment) return;
                assets_.environment = texture;
                assets_.environment_key = cache_key;
            });
        }
    }

    const SceneSpec& scene_;
    Models models_;
    Assets assets_;
    std::vector<WantedTexture> wanted_;
    Problems problems_;
};

}  // namespace

Assets load_assets(const SceneSpec& scene, Models models, std::shared_ptr<Cache> cache) {
    return AssetLoader(scene, models, std::move(cache)).load();
}

}  // namespace matprev
