#include "import/assimp/material.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "graph/vectors.h"
#include "import/model_materials.h"
#include "spec/material_graph.h"

namespace matprev::assimp {
namespace {

/// The names that exporters have for one property, the most telling first.
using Keys = std::initializer_list<const char*>;

class Translator {
public:
    Translator(const Material& material, const MaterialSource& source, const LoadContext& context)
        : from_(material),
          source_(source),
          context_(context),
          place_(fmt::format("{}: material \"{}\"", source.file.string(), excerpt(material.name))),
          material_(context.models, "openpbr") {}

    MaterialSpec translate() {
        copy("base_color",
             {"Maya|baseColor", "$clr.base", "3dsMax|Parameters|base_color",
              "3dsMax|main|basecolor", "$clr.diffuse"},
             {"Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map",
              "3dsMax|main|base_color_map", "Maya|DiffuseTexture", "DiffuseColor"});
        if (source_.from_blender) {
            read_blender();
        } else if (!read_physical()) {
            read_phong();
        }
        read_emission();
        read_opacity();
        read_relief();
        move_to_second_uvs();
        for (const auto& [key, map] : from_.maps) {
            if (!used_.contains(key) && !is_occlusion(key))
                context_.warnings.push_back(
                    fmt::format("{}: the map {} is not used", place_, excerpt(key)));
        }
        return material_;
    }

private:
    /// Paths find the shadows and reflections that these stand in for.
    static bool is_occlusion(const std::string& key) {
        return key == "AmbientColor" || key.ends_with("ao_map") || key.ends_with("_cube") ||
               key.ends_with("brdf_lut");
    }

    std::optional<Rgb> value(Keys keys) const {
        for (const char* key : keys) {
            if (from_.values.contains(key)) return from_.values.at(key);
        }
        return std::nullopt;
    }

    float number(Keys keys, float fallback) const { return value(keys).value_or(Rgb(fallback)).x; }

    std::optional<TextureSpec> texture(Keys keys) {
        used_.insert(keys.begin(), keys.end());
        for (const char* key : keys) {
            if (from_.maps.contains(key)) return texture_of(from_.maps.at(key));
        }
        return std::nullopt;
    }

    std::optional<TextureSpec> texture_of(const Map& map) {
        TextureSpec spec;
        spec.place = place_;
        if (max({abs(map.tiling.x), abs(map.tiling.y), abs(map.offset.x), abs(map.offset.y)}) <
            uv_range.high) {
            spec.tiling = map.tiling;
            spec.offset = map.offset;
        }
        if (map.embedded >= 0) {
            spec.file = fmt::format("{}#image {}", source_.file.string(), map.embedded);
            spec.embedded = source_.images.at(size_t(map.embedded));
        } else {
            spec.file = find_image(map.path);
            if (!has_tiles(spec.file) && !context_.disk.has_file(spec.file)) {
                context_.warnings.push_back(fmt::format("{}: the texture {} is missing",
                                                        source_.file.string(), spec.file.string()));
                return std::nullopt;
            }
        }
        if (map.rotation != 0)
            context_.warnings.push_back(fmt::format("{}: a map's rotation is left out", place_));
        if (map.uv_set > 0) on_second_uvs_.insert(spec.file);
        return spec;
    }

    /// Downloads keep their images in a folder of this name, whatever the file says.
    fs::path find_image(const std::string& written) const {
        const fs::path folder = source_.file.parent_path();
        fs::path named = context_.disk.resolve_exported(folder, written);
        if (context_.disk.exists(named)) return named;
        const std::string name = written.substr(written.find_last_of("/\\") + 1);
        for (const char* usual : {"textures/", "../textures/"}) {
            if (fs::path found = context_.disk.resolve(folder, usual + name);
                context_.disk.exists(found))
                return found;
        }
        return named;
    }

    /// A map replaces its value.
    void copy(std::string_view parameter, Keys values, Keys maps = {}) {
        if (const auto constant = value(values)) set_constant(material_, parameter, *constant);
        auto map = texture(maps);
        if (!map) return;
        if (!parameter.ends_with("color")) map->channel = Channel::red;
        material_[parameter] = {Rgb(1), map};
    }

    void invert(std::string_view parameter) {
        ParamSpec& spec = material_[parameter];
        spec = {Rgb(1) - spec.constant, spec.texture, Rgb(1)};
    }

    /// Blender writes (10 (1 - roughness))^2 as the exponent, and a quarter of the specular weight.
    void read_blender() {
        set_constant(material_, "specular_roughness",
                     Rgb(1 - sqrt(max(number({"$mat.shininess"}, 25), 0.0f)) / 10));
        copy("specular_roughness", {}, {"ShininessExponent"});
        copy("base_metalness", {"$mat.reflectivity"}, {"ReflectionFactor"});
        set_constant(material_, "specular_weight", Rgb(4 * number({"$mat.shinpercent"}, 0.25f)));
        copy("specular_weight", {}, {"SpecularFactor", "SpecularColor"});
        ParamSpec& weight = material_["specular_weight"];
        if (weight.texture) weight.constant = Rgb(2);
        // OpenPBR's weight would dim metal too.
        if (material_["base_metalness"].constant.x > 0) weight = {Rgb(1), std::nullopt};
    }

    /// Says whether the material is Maya's Standard Surface or Stingray, or one of 3ds Max's
    /// Physical and PBR materials.
    bool read_physical() {
        const Keys metalness{"Maya|metalness", "$mat.metallicFactor", "3dsMax|Parameters|metalness",
                             "3dsMax|main|metalness"};
        if (!value(metalness) && !value({"3dsMax|main|glossiness"})) return false;
        copy("base_metalness", metalness,
             {"Maya|metalness", "Maya|TEX_metallic_map", "3dsMax|Parameters|metalness_map",
              "3dsMax|main|metalness_map"});
        copy("specular_roughness",
             {"Maya|specularRoughness", "3dsMax|Parameters|roughness", "3dsMax|main|roughness",
              "3dsMax|main|glossiness", "$mat.roughnessFactor"},
             {"Maya|specularRoughness", "Maya|TEX_roughness_map", "3dsMax|Parameters|roughness_map",
              "3dsMax|main|roughness_map", "3dsMax|main|glossiness_map"});
        if (number({"3dsMax|main|useGlossiness", "3dsMax|Parameters|roughness_inv"}, 0) == 1)
            invert("specular_roughness");
        copy("base_weight", {"Maya|base", "3dsMax|Parameters|base_weight"}, {"Maya|base"});
        copy("specular_ior", {"Maya|specularIOR", "3dsMax|Parameters|trans_ior"});
        copy("specular_color", {"Maya|specularColor", "3dsMax|Parameters|refl_color"},
             {"Maya|specularColor", "3dsMax|main|specular_map"});
        copy("transmission_weight", {"Maya|transmission", "3dsMax|Parameters|transparency"},
             {"Maya|transmission", "3dsMax|Parameters|transparency_map"});
        copy("transmission_color", {"Maya|transmissionColor", "3dsMax|Parameters|trans_color"});
        copy("coat_weight", {"Maya|coat", "3dsMax|Parameters|coating"}, {"Maya|coat"});
        copy("coat_roughness", {"Maya|coatRoughness", "3dsMax|Parameters|coat_roughness"},
             {"Maya|coatRoughness"});
        copy("fuzz_weight", {"Maya|sheen"}, {"Maya|sheen"});
        copy("fuzz_color", {"Maya|sheenColor"}, {"Maya|sheenColor"});
        return true;
    }

    void read_phong() {
        const float exponent = number({"$mat.shininess"}, 0);
        const Rgb highlight =
            value({"$clr.specular"}).value_or(Rgb()) * number({"$mat.shinpercent"}, 1);
        set_constant(material_, "specular_roughness",
                     Rgb(roughness_of_exponent(exponent > 0 ? exponent : 20)));
        set_constant(material_, "specular_weight", Rgb(exponent > 0 && highlight != Rgb() ? 1 : 0));
        copy("specular_weight", {}, {"SpecularColor", "SpecularFactor", "Maya|SpecularTexture"});
        copy("specular_roughness", {}, {"ShininessExponent"});
        if (material_["specular_roughness"].texture) invert("specular_roughness");
    }

    void read_emission() {
        const Keys maps{"Maya|emissionColor",
                        "Maya|TEX_emissive_map",
                        "3dsMax|Parameters|emit_color_map",
                        "3dsMax|main|emit_color_map",
                        "EmissiveColor",
                        "EmissiveFactor"};
        const float weight = number({"Maya|emission"}, 1);
        const auto is_mapped = [&](const char* key) { return from_.maps.contains(key); };
        // Where the map is missing, all of the surface would glow.
        if (const auto map = texture(maps)) {
            set_emission(material_, Rgb(weight), map);
        } else if (std::ranges::none_of(maps, is_mapped)) {
            set_emission(material_,
                         value({"Maya|emissionColor", "$clr.emissive"}).value_or(Rgb()) * weight,
                         std::nullopt);
        }
    }

    /// Exporters disagree on which way transparency runs, and nobody means a material to be unseen.
    void read_opacity() {
        const float opacity = number({"$mat.opacity"}, 1);
        if (opacity > 0 && material_["transmission_weight"].constant.x == 0)
            set_constant(material_, "geometry_opacity", Rgb(opacity));
        if (const auto map =
                texture({"Maya|opacity", "3dsMax|main|opacity_map", "3dsMax|Parameters|cutout_map",
                         "TransparentColor", "TransparencyFactor"}))
            set_opacity_map(material_, *map, context_);
    }

    void read_relief() {
        // Blender writes a factor of 0 where it has no normal map's strength to give.
        const float factor = number({"$mat.bumpscaling"}, 1), strength = factor != 0 ? factor : 1;
        if (const auto map =
                texture({"Maya|TEX_normal_map", "3dsMax|main|norm_map", "Maya|NormalTexture"}))
            set_normal_map(material_, *map, 1);
        if (const auto map = texture({"DisplacementColor", "3dsMax|main|displacement_map"}))
            set_height_map(material_, *map, 1);
        for (const char* key :
             {"NormalMap", "Maya|normalCamera", "3dsMax|Parameters|bump_map", "Bump"}) {
            if (const auto map = texture({key})) set_bump_map(material_, *map, strength, context_);
        }
    }

    void move_to_second_uvs() {
        const auto graph = std::make_shared<MaterialGraph>();
        for (const ParamInfo& info : material_.model->parameters) {
            const ParamSpec plain = material_[info.name];
            if (!plain.texture || !on_second_uvs_.contains(plain.texture->file)) continue;
            const Values texel = first(graph->texture(*plain.texture, info.kind, graph->uv(1)), 3);
            material_.set(
                info.name, graph,
                first(mix(graph->constant(plain.low), graph->constant(plain.constant), texel),
                      info.kind == ParamKind::color ? 3 : 1));
        }
    }

    const Material& from_;
    const MaterialSource& source_;
    const LoadContext& context_;
    std::string place_;
    std::set<std::string> used_;
    std::set<fs::path> on_second_uvs_;
    MaterialSpec material_;
};

}  // namespace

MaterialSpec read_material(const Material& material, const MaterialSource& source,
                           const LoadContext& context) {
    return Translator(material, source, context).translate();
}

}  // namespace matprev::assimp
