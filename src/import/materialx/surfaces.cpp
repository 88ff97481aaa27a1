// MaterialX's shading models, said in OpenPBR's parameters.

#include "import/materialx/surfaces.h"

#include <fmt/format.h>

#include "import/materialx/formulas.h"
#include "spec/material.h"

namespace matprev::materialx {
namespace {

constexpr int max_nesting = 8;

/// Reads one shader node, and collects OpenPBR's parameters.
class Shader : public Call {
public:
    Shader(Evaluator& owner, Port shader, const MaterialSpec& openpbr)
        : Call(owner, shader), defaults(openpbr) {
        is_forgiving = true;
    }

    Values color(std::string_view name, float fallback) {
        return evaluator.to_rendering_space(get(name, fallback));
    }

    /// Lengths that have a unit come in metres, and materials take centimetres.
    Value distance(std::string_view name, float fallback) {
        const std::optional<Origin> origin = input(name);
        const bool has_unit = origin && !text_of(origin->port.element, "unit").empty();
        return number(name, fallback) * (has_unit ? 100.0f : 1.0f);
    }

    Values direction(std::string_view name, const Values& fallback) {
        return normalize(first(get(name, fallback), 3));
    }

    void set(std::string_view name, const Values& values) {
        surface.parameters.push_back({std::string(name), values, node.element});
    }
    void set(std::string_view name, Value value) { set(name, Values{value}); }
    void set(std::string_view name, float value) { set(name, graph.constant({value})); }
    /// A weight, which other models let pass 1.
    void set_share(std::string_view name, Value value) {
        set(name, value.constant() ? saturate(value) : value);
    }

    void set_emission(const Values& tint, Value strength) {
        if (strength.is(0) || std::ranges::all_of(tint, [](Value x) { return x.is(0); })) return;
        set("emission_color", tint);
        set("emission_luminance", strength * nits_at_white);
    }

    /// For `anisotropy` that stretches alpha by 1 / sqrt(1 - a) one way and shrinks it the other.
    /// OpenPBR has the same ratio, but keeps the mean square of the two.
    void set_roughness(std::string_view layer, Value roughness, Value anisotropy) {
        const Value ratio = 1 - clamped(anisotropy, roughness.like(0), roughness.like(0.98f));
        set_share(fmt::format("{}_roughness", layer),
                  roughness * power((ratio * ratio + 1) / (ratio * 2), 0.25f));
        set(fmt::format("{}_roughness_anisotropy", layer), 1 - ratio);
    }

    void set_tangent(std::string_view name, Value anisotropy, Value clockwise) {
        const Values tangent = direction("tangent", graph.tangent());
        if (!anisotropy.is(0)) set(name, rotated(tangent, clockwise, graph.normal()));
    }

    void set_coat(Value weight, Value ior) {
        set_share("coat_weight", weight);
        set("coat_ior", ior);
        set("coat_darkening", 0);
    }

    /// The fibres of OpenPBR's fuzz look like Estevez and Kulla's sheen at this roughness.
    void set_sheen(Value weight, const Values& tint, Value roughness) {
        set_share("fuzz_weight", weight);
        set("fuzz_color", tint);
        set_share("fuzz_roughness", power(roughness, 0.4f));
    }

    void set_dispersion(Value is_on, Value abbe_number) {
        set("transmission_dispersion_scale", is_on);
        set("transmission_dispersion_abbe_number",
            choose(is_on, minimum(abbe_number, is_on.like(1000)), is_on.like(20)));
    }

    const MaterialSpec& defaults;
    const Values white = graph.constant({1});
    Surface surface;
};

void open_pbr(Shader& in) {
    for (const ParamInfo& info : in.defaults.model->parameters) {
        const Values given = in.get(info.name, Values());
        if (given.empty()) continue;
        Values values = given;
        if (info.kind == ParamKind::color) values = in.evaluator.to_rendering_space(given);
        if (info.name == "subsurface_radius" || info.name == "transmission_depth")
            values = {in.distance(info.name, 0)};
        in.surface.parameters.push_back(
            {std::string(info.name == "geometry_normal" ? "normal" : info.name), values,
             in.evaluator.document.member(in.node.element, info.name)});
    }
}

void standard_surface(Shader& in) {
    const bool is_first_version = text_of(in.node.element, "version") == "1.0.0";
    const Value metal = in.number("metalness"), specular = in.number("specular", 1),
                coat = in.number("coat");
    const Value glass = in.number("transmission"), one = in.white[0];
    const Value deepening = coat * in.number("coat_affect_color") + 1;
    in.set_share("base_weight", in.number("base", is_first_version ? 0.8f : 1));
    in.set("base_color",
           each(Op::pow, in.color("base_color", is_first_version ? 1 : 0.8f), Values{deepening}));
    in.set_share("base_diffuse_roughness", in.number("diffuse_roughness"));
    in.set_share("base_metalness", metal);

    // On a metal, `specular` only tints the edge. Gulbrandsen's black edge reflects about 0.6 of
    // Schlick's at 82 degrees.
    const Values tint = in.color("specular_color", 1);
    in.set("specular_weight", mix(specular, one, metal));
    in.set("specular_color", mix(tint, mix(in.white * 0.6f, in.white, tint * specular), metal));
    const Value ior = in.number("specular_IOR", 1.5f);
    if (!specular.is(0) || !glass.is(0)) in.set("specular_ior", ior);
    const Value coat_roughness = in.number("coat_roughness", 0.1f),
                anisotropy = in.number("specular_anisotropy");
    const Value roughness =
        in.number("specular_roughness", 0.2f) + glass * in.number("transmission_extra_roughness");
    in.set_roughness(
        "specular", mix(roughness, one, coat * coat_roughness * in.number("coat_affect_roughness")),
        anisotropy);
    in.set_tangent("geometry_tangent", anisotropy, in.number("specular_rotation") * (2 * pi));

    in.set_share("transmission_weight", glass);
    in.set("transmission_color", in.color("transmission_color", 1));
    in.set("transmission_depth", in.distance("transmission_depth", 0));
    in.set("transmission_scatter", in.color("transmission_scatter", 0));
    in.set("transmission_scatter_anisotropy", in.number("transmission_scatter_anisotropy"));
    const Value abbe_number = in.number("transmission_dispersion");
    in.set_dispersion(is_positive(abbe_number), abbe_number);

    in.set_share("subsurface_weight", in.number("subsurface"));
    in.set("subsurface_color", each(Op::pow, in.color("subsurface_color", 1), Values{deepening}));
    in.set("subsurface_radius", in.distance("subsurface_scale", 1));
    in.set("subsurface_radius_scale", in.get("subsurface_radius", 1));
    in.set("subsurface_scatter_anisotropy", in.number("subsurface_anisotropy"));
    in.set_sheen(in.number("sheen") * (1 - metal) * (1 - glass), in.color("sheen_color", 1),
                 in.number("sheen_roughness", 0.3f));

    in.set_coat(coat, in.number("coat_IOR", 1.5f));
    in.set("coat_color", in.color("coat_color", 1));
    const Value coat_anisotropy = in.number("coat_anisotropy");
    in.set_roughness("coat", coat_roughness, coat_anisotropy);
    in.set_tangent("geometry_coat_tangent", coat_anisotropy, in.number("coat_rotation") * (2 * pi));

    const Value film = in.number("thin_film_thickness") / 1000;
    in.set("thin_film_weight", is_positive(film));
    in.set("thin_film_thickness", film);
    in.set("thin_film_ior", in.number("thin_film_IOR", 1.5f));
    in.set_emission(in.color("emission_color", 1), in.number("emission"));
    const Values opacity = first(in.get("opacity", 1), 3);
    in.set_share("geometry_opacity",
                 opacity[0] + dot(opacity - first(opacity, 1), default_luma(in.graph)));
    in.set("geometry_thin_walled", in.number("thin_walled"));
    in.set("normal", in.direction("normal", in.graph.normal()));
    in.set("geometry_coat_normal", in.direction("coat_normal", in.graph.normal()));
}

void gltf_pbr(Shader& in) {
    const Value metal = in.number("metallic", 1), one = in.white[0];
    const Values base = in.color("base_color", 1);
    in.set("base_color", base);
    in.set_share("base_metalness", metal);
    in.set("specular_weight", mix(in.number("specular", 1), one, metal));
    in.set("specular_color", mix(in.color("specular_color", 1), in.white, metal));
    in.set("specular_ior", in.number("ior", 1.5f));

    // Anisotropy raises alpha along the tangent, and leaves it as it is across.
    const Value roughness = in.number("roughness", 1), strength = in.number("anisotropy_strength");
    const Value across = roughness * roughness,
                along = at_least(mix(across, one, strength * strength), 1e-6f);
    in.set_share("specular_roughness",
                 strength.is(0) ? roughness : power((along * along + across * across) / 2, 0.25f));
    if (!strength.is(0)) in.set("specular_roughness_anisotropy", 1 - across / along);
    in.set_tangent("geometry_tangent", strength, -in.number("anisotropy_rotation"));

    const Value glass = in.number("transmission"), metres = in.number("attenuation_distance");
    const Values attenuation = in.color("attenuation_color", 1);
    const Value absorbs = is_positive(metres) * less(metres, one.like(1e6f));
    in.set_share("transmission_weight", glass);
    if (!glass.is(0)) in.set("transmission_color", choose(absorbs, base * attenuation, base));
    in.set("transmission_depth", absorbs * metres * 100);
    const Value dispersion = in.number("dispersion");
    in.set_dispersion(is_positive(dispersion), one.like(20) / dispersion);

    const Values sheen = in.color("sheen_color", 0);
    const Value sheen_roughness = in.number("sheen_roughness");
    in.set_sheen(largest(sheen), sheen / at_least(largest(sheen), 1e-6f),
                 sheen_roughness * sheen_roughness);
    in.set_coat(in.number("clearcoat"), one.like(1.5f));
    in.set_share("coat_roughness", in.number("clearcoat_roughness"));
    in.set_share("thin_film_weight", in.number("iridescence"));
    in.set("thin_film_thickness", in.number("iridescence_thickness", 100) / 1000);
    in.set("thin_film_ior", in.number("iridescence_ior", 1.3f));
    in.set_emission(in.color("emissive", 0), in.number("emissive_strength", 1));

    const Value alpha = in.number("alpha", 1), mode = in.number("alpha_mode");
    const Value masked = apply(Op::less_equal, in.number("alpha_cutoff", 0.5f), alpha);
    in.set_share("geometry_opacity",
                 choose(equal(mode, one), masked, choose(is_positive(mode), alpha, one)));
    in.set("normal", in.direction("normal", in.graph.normal()));
    in.set("geometry_coat_normal", in.direction("clearcoat_normal", in.graph.normal()));
    // These two stand in for what rays find out.
    in.input("occlusion");
    in.input("thickness");
}

/// Shows a displacement along the normal, in the object's units, as bump.
void add_bump(Surface& surface, MaterialGraph& graph, Value height, Element source,
              Document& document) {
    if (height.constant()) return;
    const auto is_mapped = [&](const Parameter& one) {
        return one.name == "normal" && one.values != graph.normal();
    };
    // Exporters bake the same relief into both.
    if (std::ranges::any_of(surface.parameters, is_mapped)) {
        document.warn(source, "the displacement is left out; the normal map shows the relief");
        return;
    }
    document.warn(source, "the displacement is shown as bump");
    std::erase_if(surface.parameters, [](const Parameter& one) { return one.name == "normal"; });
    const Value unit = length(graph.vector_to(Space::world, graph.normal(Space::object)));
    surface.parameters.push_back(
        {"normal", normalize(graph.normal() - graph.surface_gradient(height) * unit), source});
}

void usd_preview_surface(Shader& in) {
    const Value ior = in.number("ior", 1.5f), one = in.white[0];
    const Value by_color = in.number("useSpecularWorkflow");
    const Values reflectance = in.color("specularColor", 0);
    const Value peak = clamped(largest(reflectance), one.like(1e-6f), one.like(0.66f));
    in.set("base_color", in.color("diffuseColor", 0.18f));
    in.set_share("base_metalness", choose(by_color, one.like(0), in.number("metallic")));
    in.set("specular_ior", choose(by_color, (root_of(peak) + 1) / (1 - root_of(peak)), ior));
    in.set("specular_color", choose(by_color, reflectance / peak, in.white));
    in.set_share("specular_roughness", in.number("roughness", 0.5f));
    in.set_coat(in.number("clearcoat"), ior);
    in.set_share("coat_roughness", in.number("clearcoatRoughness", 0.01f));
    in.set_emission(in.color("emissiveColor", 0), one);

    // Without a threshold, what is not opaque is glass unless the mode is "presence".
    const Value opacity = in.number("opacity", 1), threshold = in.number("opacityThreshold");
    const Value is_cut = is_positive(threshold), is_presence = in.number("opacityMode");
    in.set_share("transmission_weight",
                 choose(maximum(is_cut, is_presence), one.like(0), 1 - opacity));
    in.set_share("geometry_opacity", choose(is_cut, apply(Op::less_equal, threshold, opacity),
                                            choose(is_presence, opacity, one)));
    const Values normal = in.graph.normal_map(in.vector("normal", {0, 0, 1}));
    in.set("normal", normal);
    in.set("geometry_coat_normal", normal);
    in.input("occlusion");
    add_bump(in.surface, in.graph, in.number("displacement"), in.node.element,
             in.evaluator.document);
}

void disney_principled(Shader& in) {
    const Value metal = in.number("metallic"), glass = in.number("specTrans"), one = in.white[0];
    const Values base = in.color("baseColor", 0.16f);
    in.set("base_color", base);
    in.set_share("base_metalness", metal);
    // `specular` 0.5 reflects 4%, as an index of 1.5 does.
    in.set("specular_weight", mix(mix(in.number("specular", 0.5f) * 2, one, glass), one, metal));
    in.set("specular_color", mix(in.white, base, in.number("specularTint") * (1 - metal)));
    in.set("specular_ior", mix(one.like(1.5f), in.number("ior", 1.5f), glass));
    in.set_roughness("specular", in.number("roughness", 0.5f), in.number("anisotropic"));
    in.set_share("transmission_weight", glass);
    in.set("transmission_color", base);
    in.set_share("subsurface_weight", in.number("subsurface"));
    in.set("subsurface_color", base);
    in.set("subsurface_radius_scale", in.get("subsurfaceDistance", 1));
    in.set_sheen(in.number("sheen") * (1 - metal) * (1 - glass),
                 mix(in.white, base, in.number("sheenTint", 0.5f)), one.like(0.3f));
    in.set_coat(in.number("clearcoat"), one.like(1.5f));
    in.set("coat_roughness", root_of(saturate(1 - in.number("clearcoatGloss", 1))));
}

void show_unlit(Shader& in, const Values& color, Value opacity) {
    if (opacity.is(1)) {
        in.surface.model = "unlit";
        in.set("color", color);
        return;
    }
    in.set("base_weight", 0);
    in.set("specular_weight", 0);
    in.set_emission(color, opacity.like(1));
    in.set_share("geometry_opacity", opacity);
}

void surface_unlit(Shader& in) {
    const Value clear = in.number("transmission");
    if (clear.is(0)) in.input("transmission_color");
    show_unlit(in, in.color("emission_color", 1) * in.number("emission", 1),
               in.number("opacity", 1) * (1 - clear));
}

/// Colours are shown in the rendering's space, and other values as they are.
void show_pattern(Shader& in, Values values, Element port) {
    if (text_of(port, "type").starts_with("color"))
        values = in.evaluator.to_rendering_space(values);
    show_unlit(in, first(values, 3), in.white[0]);
}

const auto& shading_models() {
    static const std::map<std::string_view, void (*)(Shader&)> by_name{
        {"open_pbr_surface", open_pbr},
        {"standard_surface", standard_surface},
        {"gltf_pbr", gltf_pbr},
        {"UsdPreviewSurface", usd_preview_surface},
        {"disney_principled", disney_principled},
        {"surface_unlit", surface_unlit},
        {"convert",
         [](Shader& in) { show_pattern(in, in.get("in"), in.node.element.child("input")); }}};
    return by_name;
}

/// Parameters of a layer that is absent would only cost time, and clutter an imported material.
void drop_idle_layers(Surface& surface) {
    for (const std::string_view layer :
         {"transmission_", "subsurface_", "fuzz_", "coat_", "thin_film_"}) {
        const auto weight =
            std::ranges::find(surface.parameters, fmt::format("{}weight", layer), &Parameter::name);
        if (weight != surface.parameters.end() && !weight->values[0].is(0)) continue;
        std::erase_if(surface.parameters, [&](const Parameter& one) {
            return one.name.find(layer) != std::string::npos;
        });
    }
}

class Translator {
public:
    Translator(Evaluator& evaluator, Models models)
        : evaluator_(evaluator), openpbr_(models, "openpbr") {}

    /// `user` is the element that asks for the surface.
    Surface surface_of(const std::optional<Origin>& origin, Element user, int depth) {
        const Document& document = evaluator_.document;
        if (!origin || !origin->node)
            document.fail(user, fmt::format("{} has no surface", describe(user)));
        const Element node = origin->node.element;
        if (depth > max_nesting)
            document.fail(node,
                          fmt::format("more than {} shaders follow one another", max_nesting));
        Shader in(evaluator_, origin->node, openpbr_);
        const auto model = shading_models().find(node.name());
        if (model != shading_models().end()) {
            model->second(in);
            if (model->second != open_pbr) drop_idle_layers(in.surface);
        } else if (is_a(node, "surfacematerial")) {
            in.surface = surface_of(in.input("surfaceshader"), node, depth + 1);
            displace(in);
        } else if (is_a(node, "dot")) {
            in.surface = surface_of(in.input("in"), node, depth + 1);
        } else if (is_a(node, "mix")) {
            const Surface back = surface_of(in.input("bg"), node, depth + 1);
            in.surface = blend(back, surface_of(in.input("fg"), node, depth + 1), in);
        } else {
            document.fail(node, fmt::format("found {}", describe(node)),
                          "matprev reads open_pbr_surface, standard_surface, gltf_pbr, "
                          "UsdPreviewSurface, disney_principled and surface_unlit");
        }
        in.warn_of_other_inputs();
        return in.surface;
    }

    Surface pattern_of(const Origin& origin, Element output) {
        Shader in(evaluator_, evaluator_.outermost(output), openpbr_);
        try {
            show_pattern(in, evaluator_.evaluate(origin), output);
        } catch (const NotUnderstood& reason) {
            evaluator_.document.fail(output, fmt::format("{} {}", describe(output), reason.what()));
        }
        return in.surface;
    }

private:
    void displace(Shader& material) {
        const std::optional<Origin> origin = material.input("displacementshader");
        if (!origin || !origin->node) return;
        Shader in(evaluator_, origin->node, openpbr_);
        const Values offset = in.get("displacement");
        if (!is_a(in.node.element, "displacement") || offset.size() != 1) {
            in.warn(fmt::format("{} is left out", describe(in.node.element)));
            return;
        }
        add_bump(material.surface, in.graph, offset[0] * in.number("scale", 1), in.node.element,
                 evaluator_.document);
    }

    Values value_in(const Surface& surface, const std::string& name) const {
        const auto found = std::ranges::find(surface.parameters, name, &Parameter::name);
        if (found != surface.parameters.end()) return found->values;
        const ParamInfo& info = openpbr_.info_of(name);
        const Values fallback = evaluator_.graph->constant(info.fallback);
        return info.kind == ParamKind::direction ? evaluator_.graph->normal_map(fallback)
                                                 : fallback;
    }

    /// Exact where the share is 0 or 1, as under a mask.
    Surface blend(const Surface& back, const Surface& front, Shader& in) const {
        const Value share = in.number("mix");
        if (share.is(0) || share.is(1)) return share.is(0) ? back : front;
        if (back.model != front.model) {
            in.warn(fmt::format("{} mixes a lit surface with an unlit one; showing bg",
                                describe(in.node.element)));
            return back;
        }
        in.warn(fmt::format("{} blends the parameters of its surfaces, not their light",
                            describe(in.node.element)));
        Surface result{back.model};
        for (const Surface* side : {&back, &front}) {
            for (const auto& [name, values, source] : side->parameters) {
                if (std::ranges::find(result.parameters, name, &Parameter::name) !=
                    result.parameters.end())
                    continue;
                result.parameters.push_back(
                    {name, mix(value_in(back, name), value_in(front, name), share), source});
            }
        }
        return result;
    }

    Evaluator& evaluator_;
    MaterialSpec openpbr_;
};

}  // namespace

bool is_shading_model(std::string_view kind) {
    return shading_models().contains(kind) || kind == "surfacematerial";
}

Surface translate_surface(Evaluator& evaluator, Element element, Models models) {
    Translator translator(evaluator, models);
    const Port port = evaluator.outermost(element);
    const std::optional<Origin> origin =
        is_a(element, "output") ? evaluator.origin_of(port) : evaluator.origin_of_node(port);
    const std::string_view type = text_of(element, "type");
    if (origin && type != "material" && type != "surfaceshader")
        return translator.pattern_of(*origin, element);
    return translator.surface_of(origin, element, 0);
}

}  // namespace matprev::materialx
