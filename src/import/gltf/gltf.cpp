#include "import/gltf/gltf.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "base/lists.h"
#include "import/gltf/material.h"
#include "import/gltf/nodes.h"
#include "import/model_materials.h"

namespace matprev {
namespace gltf {
namespace {

// clang-format off
constexpr std::array supported_extensions{
    "KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion", "KHR_materials_emissive_strength", "KHR_materials_ior",
    "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen",
    "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_variants", "KHR_materials_volume", "KHR_draco_mesh_compression",
    "KHR_mesh_quantization", "KHR_node_visibility", "KHR_texture_transform",
    "EXT_mesh_gpu_instancing", "EXT_texture_webp",
    // Lights, motion and metadata, which are no part of a model at rest.
    "KHR_lights_punctual", "EXT_lights_ies", "EXT_lights_image_based", "KHR_animation_pointer",
    "KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability", "KHR_xmp",
    "KHR_xmp_json_ld", "FB_ngon_encoding", "FB_geometry_metadata"};

/// Unless it requires one of these, a file holds the same data in the plain form too.
constexpr std::array optional_encodings{
    "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_texture_basisu", "EXT_texture_avif",
    "MSFT_texture_dds"};
// clang-format on

void check_extensions(const Property& root, Warnings& warnings) {
    for (const Property& name : root["extensionsRequired"].items()) {
        if (contains(supported_extensions, name.text())) continue;
        name.fail(fmt::format("the extension {} is not supported\n  export the model without it",
                              excerpt(name.text())));
    }
    for (const Property& name : root["extensionsUsed"].items()) {
        if (contains(supported_extensions, name.text()) ||
            contains(optional_encodings, name.text()))
            continue;
        warnings.push_back(
            fmt::format("{}: the extension {} is left out", name.place(), excerpt(name.text())));
    }
}

std::vector<std::string> names_in(const Property& list) {
    std::vector<std::string> names;
    for (const Property& item : list.items()) names.emplace_back(item["name"].text());
    return names;
}

/// Its place in the list of KHR_materials_variants, or nothing for the usual materials.
std::optional<size_t> find_variant(const Property& root, const ModelRequest& request) {
    if (request.variant.empty()) return std::nullopt;
    const auto names = names_in(root.extension("KHR_materials_variants")["variants"]);
    const auto found = std::ranges::find(names, request.variant);
    if (found != names.end()) return size_t(found - names.begin());
    throw Error(fmt::format("{}: there is no variant \"{}\"\n  {}", request.file.string(),
                            excerpt(request.variant),
                            names.empty() ? "the file has none" : suggest(request.variant, names)));
}

Property material_index(const Property& primitive, std::optional<size_t> variant) {
    for (const Property& mapping :
         primitive.extension("KHR_materials_variants")["mappings"].items()) {
        for (const Property& index : mapping["variants"].items()) {
            if (index.count() == variant) return mapping["material"];
        }
    }
    return primitive["material"];
}

/// For faces without a material. It is what Blender gives them, and shows a shape better than the
/// specification's rough white metal.
MaterialSpec grey_plastic(Models models) {
    MaterialSpec material(models, "openpbr");
    material["specular_roughness"].constant = Rgb(0.5f);
    return material;
}

/// Finds the primitives that the scene shows, so that each is read once and all side by side.
class SceneReader {
public:
    SceneReader(const Asset& asset, const ModelRequest& request, Warnings& warnings)
        : asset_(asset),
          request_(request),
          warnings_(warnings),
          variant_(find_variant(asset.root(), request)),
          material_names_(distinct_names(names_in(asset.root()["materials"]))),
          nodes_(read_nodes(asset)) {}

    ImportedModel read() {
        for (const MeshNode& node : nodes_) add_node(node);
        std::vector<Primitive> primitives(wanted_.size());
        std::vector<std::string> faults(wanted_.size());
        tbb::parallel_for(size_t{0}, wanted_.size(), [&](size_t i) {
            const auto& [source, pose, slot_name] = wanted_[i];
            try {
                primitives[i] =
                    read_primitive(asset_, source, *pose, uv_sets_of(uses_.at(slot_name).material));
            } catch (const Error& error) {
                faults[i] = error.what();
            }
            primitives[i].slot_name = slot_name;
        });
        for (size_t i = 0; i < primitives.size(); ++i) {
            if (!faults[i].empty()) throw Error(faults[i]);
            if (!primitives[i].extras.colors.empty())
                uses_.at(primitives[i].slot_name).vertex_colors = true;
        }
        ImportedModel model = assemble(request_, primitives, instances_);
        const Images images(asset_, request_.file);
        model.image_bytes = images.bytes();
        model.read_materials = [json = asset_.json(), images, uses = uses_](
                                   const LoadContext& context, double unit) {
            NamedMaterials materials;
            for (const auto& [name, use] : uses) {
                if (use.material.exists()) {
                    materials.emplace(name, read_material(use, images, unit, context));
                    continue;
                }
                materials.emplace(name, grey_plastic(context.models));
                if (use.vertex_colors) show_vertex_colors(materials, {name}, context.models);
            }
            return materials;
        };
        return model;
    }

private:
    struct Wanted {
        Property source;
        const Pose* pose;
        std::string slot_name;
    };

    void add_node(const MeshNode& node) {
        const auto [entry, is_new] = primitives_of_.try_emplace(
            std::pair(node.mesh_index, node.has_own_pose ? &node : nullptr));
        if (is_new) entry->second = add_primitives(node);
        if (instances_.size() + entry->second.size() * node.transforms.size() > max_copies)
            node.mesh.fail(fmt::format("there are more than {} instances", max_copies));
        for (const size_t primitive : entry->second) {
            for (const Transform& transform : node.transforms)
                instances_.push_back({primitive, transform});
        }
    }

    /// Before anything is read, since a small file can name one long accessor many times.
    void count_vertices(const Property& primitive) {
        const auto count_of = [&](const Property& index) {
            return index.exists() ? asset_.root()["accessors"].item(index)["count"].count() : 0;
        };
        vertex_count_ +=
            max(count_of(primitive["attributes"]["POSITION"]), count_of(primitive["indices"]));
        if (vertex_count_ > 3 * max_triangles)
            primitive.fail(
                fmt::format("there are more than {} vertices or corners", 3 * max_triangles));
    }

    std::vector<size_t> add_primitives(const MeshNode& node) {
        std::vector<size_t> added;
        for (const Property& primitive : node.mesh["primitives"].items()) {
            if (!is_surface(primitive)) {
                warnings_.push_back(
                    fmt::format("{}: points and lines are left out", request_.file.string()));
                continue;
            }
            count_vertices(primitive);
            const Property index = material_index(primitive, variant_);
            const Property material =
                index.exists() ? asset_.root()["materials"].item(index) : index;
            const std::string name = index.exists() ? material_names_[index.count()] : "";
            uses_.try_emplace(name, MaterialUse{material, false,
                                                std::cbrt(abs(node.transforms[0].determinant()))});
            added.push_back(wanted_.size());
            wanted_.push_back({primitive, &node.pose, name});
        }
        return added;
    }

    const Asset& asset_;
    const ModelRequest& request_;
    Warnings& warnings_;
    std::optional<size_t> variant_;
    std::vector<std::string> material_names_;
    std::vector<MeshNode> nodes_;
    /// By mesh, and by node too where that has a pose of its own.
    std::map<std::pair<size_t, const MeshNode*>, std::vector<size_t>> primitives_of_;
    size_t vertex_count_ = 0;
    std::vector<Wanted> wanted_;
    std::vector<Instance> instances_;
    std::map<std::string, MaterialUse> uses_;
};

}  // namespace
}  // namespace gltf

ImportedModel import_gltf(const ModelRequest& request, Disk& disk, Warnings& warnings) {
    const gltf::Asset asset(request.file, disk);
    gltf::check_extensions(asset.root(), warnings);
    return gltf::SceneReader(asset, request, warnings).read();
}

}  // namespace matprev
