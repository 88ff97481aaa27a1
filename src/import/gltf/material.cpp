// glTF's metallic-roughness material and its KHR_materials_* extensions, onto OpenPBR.

#include "import/gltf/material.h"

#include <fmt/format.h>

#include "base/color.h"
#include "base/lists.h"
#include "graph/vectors.h"
#include "import/model_materials.h"
#include "spec/material_graph.h"

namespace matprev::gltf {
namespace {

constexpr float default_reflectance = 0.04f;  // Head-on, of the index 1.5.

size_t uv_set_of(const Property& info) {
    return info.extension("KHR_texture_transform")["texCoord"].count(info["texCoord"].count(0));
}

Value largest(const Values& color) { return maximum(color[0], maximum(color[1], color[2])); }

Values square_root(const Values& x) { return {apply(Op::sqrt, x[0])}; }

class Translator {
public:
    Translator(const MaterialUse& use, const Images& images, double unit,
               const LoadContext& context)
        : use_(use),
          source_(use.material),
          images_(images),
          unit_(unit),
          context_(context),
          uv_sets_(uv_sets_of(source_)),
          material_(context.models, "openpbr") {
        graph_->place = source_.place();
    }

    MaterialSpec translate() {
        const Property legacy = extension("pbrSpecularGlossiness"),
                       pbr = source_["pbrMetallicRoughness"];
        const Values rgba =
            legacy.exists() ? base_color(legacy, "diffuse") : base_color(pbr, "baseColor");
        const Values color = first(rgba, 3);
        set_opacity(rgba[3]);
        if (extension("unlit").exists()) return unlit(color);

        set("base_color", color);
        if (legacy.exists()) {
            set_specular_glossiness(legacy);
        } else {
            set_metallic_roughness(pbr);
        }
        set_normal("normal", source_["normalTexture"]);
        set_emission();
        set_coat(extension("clearcoat"));
        set_sheen(extension("sheen"));
        set_iridescence(extension("iridescence"));
        set_transmission(extension("transmission"), color);
        set_diffuse_transmission(extension("diffuse_transmission"));
        return material_;
    }

private:
    Property extension(const std::string& name) const {
        return source_.extension("KHR_materials_" + name);
    }

    Values constant(double number) const { return graph_->constant({float(number)}); }
    Values constant(const Double3& v) const { return graph_->constant(Rgb(v)); }

    void set(std::string_view parameter, const Values& value) {
        material_.set(parameter, graph_, value);
        if (!material_[parameter].varies()) set_number(parameter, material_[parameter].constant);
    }
    void set_number(std::string_view parameter, const Rgb& value) {
        set_constant(material_, parameter, value);
    }
    void set_number(std::string_view parameter, double value) {
        set_number(parameter, Rgb(float(value)));
    }

    /// KHR_texture_transform scales, turns and then moves coordinates whose v runs down.
    Values look_up(TextureSpec spec, ParamKind kind, const Property& info) const {
        const size_t set = uv_set_of(info);
        const bool second = uv_sets_.size() > 1 && set == uv_sets_[1];
        if (!second && set != uv_sets_[0]) {
            context_.warnings.push_back(fmt::format(
                "{}: a material may use two UV sets; this texture takes the first", info.place()));
        }
        const Property transform = info.extension("KHR_texture_transform");
        const auto [left, top] = transform["offset"].numbers<2>({0, 0});
        const auto [width, height] = transform["scale"].numbers<2>({1, 1});
        const double angle = transform["rotation"].number(0);
        if (max({abs(left), abs(top), abs(width), abs(height)}) > uv_range.high)
            transform.fail(fmt::format("its numbers may be at most {:g}", uv_range.high));
        Values uv = graph_->uv(second ? 1 : 0);
        if (angle == 0) {
            spec.tiling = {float(width), float(height)};
            spec.offset = {float(left), float(1 - top - height)};
        } else {
            const Value s = uv[0] * float(width), t = (1 - uv[1]) * float(height);
            const auto cosine = float(cos(angle)), sine = float(sin(angle));
            uv = {s * cosine + t * sine + float(left), 1 - (t * cosine - s * sine + float(top))};
        }
        return graph_->texture(spec, kind, uv);
    }

    std::optional<TextureSpec> texture_of(const Property& info) const {
        return info.exists() ? images_.texture_of(info, context_) : std::nullopt;
    }

    /// RGBA; white where there is no texture.
    Values texel(const Property& info, ParamKind kind) const {
        const auto spec = texture_of(info);
        return spec ? look_up(*spec, kind, info) : graph_->constant({1, 1, 1, 1});
    }

    /// NAMEFactor times one channel of NAMETexture.
    Values number(const Property& owner, const std::string& name, double fallback,
                  Channel channel) const {
        return constant(owner[name + "Factor"].number(fallback)) *
               Values{texel(owner[name + "Texture"], ParamKind::number)[size_t(channel)]};
    }

    Values color_of(const Property& owner, const std::string& name, double fallback) const {
        return constant(max_each(owner[name + "Factor"].triple(fallback), Double3())) *
               first(texel(owner[name + "Texture"], ParamKind::color), 3);
    }

    std::string_view alpha_mode() const { return source_["alphaMode"].text(); }
    bool uses_alpha() const { return alpha_mode() == "MASK" || alpha_mode() == "BLEND"; }

    Values base_color(const Property& owner, const std::string& name) const {
        const auto [r, g, b, a] = owner[name + "Factor"].numbers<4>({1, 1, 1, 1});
        Values rgba = graph_->constant({float(r), float(g), float(b), float(a)});
        if (auto spec = texture_of(owner[name + "Texture"])) {
            if (uses_alpha()) cut_out_by_alpha(*spec);
            rgba = rgba * look_up(*spec, ParamKind::color, owner[name + "Texture"]);
        }
        return use_.vertex_colors ? rgba * graph_->vertex_color() : rgba;
    }

    void set_opacity(Value alpha) {
        const auto cutoff = float(source_["alphaCutoff"].number(0.5));
        if (alpha_mode() == "MASK") alpha = negation(less(alpha, alpha.like(cutoff)));
        if (uses_alpha()) set("geometry_opacity", {alpha});
    }

    MaterialSpec unlit(const Values& color) {
        if (!uses_alpha()) {
            material_ = MaterialSpec(context_.models, "unlit");
            set("color", color);
            return material_;
        }
        // The model `unlit` has no opacity.
        set_number("base_weight", 0);
        set_number("specular_weight", 0);
        set_number("emission_luminance", nits_at_white);
        set("emission_color", color);
        return material_;
    }

    /// OpenPBR's specular colour is at most 1, so what is above that goes into the weight.
    void set_specular(const Values& weight, const Values& color, const Values& metalness) {
        const Values excess{maximum(largest(color), color[0].like(1))};
        // In glTF they leave metal as it is.
        set("specular_weight", mix(weight * excess, constant(1), metalness));
        set("specular_color", mix(color / excess, constant(Double3(1)), metalness));
    }

    void set_metallic_roughness(const Property& pbr) {
        const Values packed = texel(pbr["metallicRoughnessTexture"], ParamKind::number);
        const Values metalness = constant(pbr["metallicFactor"].number(1)) * Values{packed[2]};
        set("base_metalness", metalness);
        set_roughness(constant(pbr["roughnessFactor"].number(1)) * Values{packed[1]});
        // An index of 0 stands for one that is infinite.
        const double ior = extension("ior")["ior"].number(1.5);
        set_number("specular_ior", ior == 0 ? 1e9 : ior);
        if (const Property specular = extension("specular"); specular.exists()) {
            set_specular(number(specular, "specular", 1, Channel::alpha),
                         color_of(specular, "specularColor", 1), metalness);
        }
    }

    /// A dielectric that reflects the specular colour head-on.
    void set_specular_glossiness(const Property& legacy) {
        const Values packed = texel(legacy["specularGlossinessTexture"], ParamKind::color);
        const Values specular = constant(legacy["specularFactor"].triple(1)) * first(packed, 3);
        const Values peak{maximum(largest(specular), specular[0].like(1e-6f))};
        set("specular_weight", peak * constant(1 / default_reflectance));
        set("specular_color", specular / peak);
        set_roughness(constant(1) -
                      constant(legacy["glossinessFactor"].number(1)) * Values{packed[3]});
    }

    /// glTF has the widths b = r^2 and t = mix(b, 1, strength^2). OpenPBR has the same ones when
    /// its roughness^4 = (t^2 + b^2) / 2 and its anisotropy = 1 - b / t.
    void set_roughness(const Values& roughness) {
        const Property anisotropy = extension("anisotropy");
        Values strength = constant(anisotropy["anisotropyStrength"].number(0));
        if (strength[0].is(0)) {
            set("specular_roughness", roughness);
            return;
        }
        Values direction = graph_->constant({1, 0});
        if (const auto spec = texture_of(anisotropy["anisotropyTexture"])) {
            const Values map = look_up(*spec, ParamKind::number, anisotropy["anisotropyTexture"]);
            direction = first(map, 2) * constant(2) - constant(1);
            strength = strength * Values{map[2]};
        }
        const Values b = roughness * roughness, t = mix(b, constant(1), strength * strength);
        set("specular_roughness", square_root(square_root((t * t + b * b) * constant(0.5))));
        set("specular_roughness_anisotropy", (t - b) / (t + constant(1e-9)));

        const double angle = anisotropy["anisotropyRotation"].number(0);
        if (angle == 0 && direction[0].is(1)) return;
        const auto cosine = float(cos(angle)), sine = float(sin(angle));
        material_.set(
            "geometry_tangent", graph_,
            graph_->normal_map({direction[0] * cosine - direction[1] * sine,
                                direction[0] * sine + direction[1] * cosine, constant(0)[0]}));
    }

    void set_normal(std::string_view parameter, const Property& info) {
        auto spec = texture_of(info);
        if (!spec) return;
        spec->normal_map = true;
        const double scale = std::clamp(info["scale"].number(1), -normal_strength_range.high,
                                        normal_strength_range.high);
        const Values vector =
            first(look_up(*spec, ParamKind::number, info), 3) * constant(2) - constant(1);
        material_.set(parameter, graph_, graph_->normal_map(vector * constant({scale, scale, 1})));
    }

    void set_emission() {
        if (source_["emissiveFactor"].triple(0) == Double3()) return;
        // Without its map, all of the surface would glow.
        if (source_["emissiveTexture"].exists() && !texture_of(source_["emissiveTexture"])) return;
        set("emission_color", color_of(source_, "emissive", 0));
        set_number("emission_luminance",
                   nits_at_white * extension("emissive_strength")["emissiveStrength"].number(1));
    }

    void set_coat(const Property& coat) {
        if (coat["clearcoatFactor"].number(0) == 0) return;
        constexpr float coat_ior = 1.5f;
        const Values weight = number(coat, "clearcoat", 0, Channel::red);
        set("coat_weight", weight);
        // OpenPBR's base reflects by its index relative to the coat's, and glTF's as if in air.
        if (!extension("transmission").exists())
            set("specular_ior",
                (weight * (coat_ior - 1) + 1) * material_["specular_ior"].constant.x);
        set("coat_roughness", number(coat, "clearcoatRoughness", 0, Channel::green));
        set_number("coat_ior", coat_ior);
        set_number("coat_darkening", 0);
        set_normal("geometry_coat_normal", coat["clearcoatNormalTexture"]);
    }

    /// Black sheen is no sheen, where black fuzz would darken what lies under it.
    void set_sheen(const Property& sheen) {
        if (sheen["sheenColorFactor"].triple(0) == Double3()) return;
        const Values color = color_of(sheen, "sheenColor", 0);
        const Values peak{maximum(largest(color), color[0].like(1e-6f))};
        set("fuzz_weight", peak);
        set("fuzz_color", color / peak);
        set("fuzz_roughness", number(sheen, "sheenRoughness", 0, Channel::alpha));
    }

    void set_iridescence(const Property& film) {
        if (film["iridescenceFactor"].number(0) == 0) return;
        constexpr double micrometres = 1e-3;
        set("thin_film_weight", number(film, "iridescence", 0, Channel::red));
        set_number("thin_film_ior", film["iridescenceIor"].number(1.3));
        set("thin_film_thickness",
            mix(constant(film["iridescenceThicknessMinimum"].number(100) * micrometres),
                constant(film["iridescenceThicknessMaximum"].number(400) * micrometres),
                Values{texel(film["iridescenceThicknessTexture"], ParamKind::number)[1]}));
    }

    double thickness() const {
        return extension("volume")["thicknessFactor"].number(0) * use_.node_scale;
    }

    /// The paths find the true thickness, so a thickness texture has no use.
    void set_transmission(const Property& transmission, const Values& tint) {
        if (transmission["transmissionFactor"].number(0) == 0) return;
        set("transmission_weight", number(transmission, "transmission", 0, Channel::red));
        set_number("geometry_thin_walled", thickness() > 0 ? 0 : 1);
        if (const double dispersion = extension("dispersion")["dispersion"].number(0);
            dispersion > 0) {
            set_number("transmission_dispersion_scale", min(dispersion, 1.0));
            set_number("transmission_dispersion_abbe_number", 20 / max(dispersion, 1.0));
        }
        const Double3 remaining =
            max_each(extension("volume")["attenuationColor"].triple(1), Double3());
        const double distance = extension("volume")["attenuationDistance"].number(0);
        if (thickness() <= 0 || distance <= 0 || remaining == Double3(1)) {
            set("transmission_color", tint);
            return;
        }
        // OpenPBR tints either the surface or the volume, so the base colour is absorbed over the
        // stated thickness.
        const double depth = min(distance, thickness());
        const auto power = [&](const Values& color, double length) {
            return length == depth ? color : each(Op::pow, color, constant(depth / length));
        };
        set("transmission_color", power(constant(remaining), distance) * power(tint, thickness()));
        set_number("transmission_depth", depth * unit_);
    }

    /// A thin subsurface wall that scatters only forward is a diffuse transmitter.
    void set_diffuse_transmission(const Property& diffuse) {
        if (diffuse["diffuseTransmissionFactor"].number(0) == 0) return;
        set("subsurface_weight", number(diffuse, "diffuseTransmission", 0, Channel::alpha));
        set("subsurface_color", color_of(diffuse, "diffuseTransmissionColor", 1));
        set_number("subsurface_scatter_anisotropy", 1);
        set_number("geometry_thin_walled", 1);
    }

    const MaterialUse& use_;
    const Property& source_;
    const Images& images_;
    double unit_;
    const LoadContext& context_;
    std::vector<size_t> uv_sets_;
    std::shared_ptr<MaterialGraph> graph_ = std::make_shared<MaterialGraph>();
    MaterialSpec material_;
};

}  // namespace

std::vector<size_t> uv_sets_of(const Property& material) {
    std::vector<size_t> sets;
    const auto add = [&](const Property& info) {
        if (info.exists() && !contains(sets, uv_set_of(info))) sets.push_back(uv_set_of(info));
    };
    const auto add_all = [&](const Property& owner) {
        for (const std::string& key : owner.keys()) {
            if (key.ends_with("Texture") && key != "occlusionTexture" && key != "thicknessTexture")
                add(owner[key]);
        }
    };
    add(material["normalTexture"]);
    add_all(material["pbrMetallicRoughness"]);
    add_all(material);
    for (const std::string& name : material["extensions"].keys()) {
        if (name.starts_with("KHR_")) add_all(material.extension(name));
    }
    if (sets.empty()) sets.push_back(0);
    return sets;
}

MaterialSpec read_material(const MaterialUse& use, const Images& images, double unit,
                           const LoadContext& context) {
    return Translator(use, images, unit, context).translate();
}

}  // namespace matprev::gltf
