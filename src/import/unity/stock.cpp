// Materials of Unity's own shaders, as matprev's built-in models.
#include <fmt/format.h>

#include "base/color.h"
#include "import/unity/converter.h"

namespace matprev {
namespace {

using Color4 = std::array<double, 4>;

constexpr Color4 white{1, 1, 1, 1}, black{0, 0, 0, 1};

enum class Family : uint8_t {
    standard,
    specular_setup,
    urp_lit,
    diffuse,
    specular,
    unlit,
    urp_unlit
};

struct KnownShader {
    Family family;
    bool textured = true, tinted = true, bumped = false;
};

/// Unity's own shaders, by fileID, and URP's, by GUID.
const KnownShader* find_known(const AssetReference& shader) {
    using enum Family;
    static const std::map<std::string, KnownShader> known{
        {"46", {standard}},
        {"45", {specular_setup}},
        {"7", {diffuse}},
        {"2", {.family = diffuse, .bumped = true}},
        {"3", {specular}},
        {"4", {.family = specular, .bumped = true}},
        {"10703", {.family = diffuse, .tinted = false}},
        {"10752", {.family = unlit, .tinted = false}},
        {"10755", {.family = unlit, .textured = false}},
        {"933532a4fcc9baf4fa0491de14d08ed7", {urp_lit}},
        {"650dd9526735d5b46b79224bc6e94025", {urp_unlit}}};
    const auto found = known.find(shader.built_in() ? shader.file_id : shader.guid);
    return found != known.end() ? &found->second : nullptr;
}

class StockConverter : UnityConverter {
public:
    using UnityConverter::UnityConverter;

    Node convert(const KnownShader& known) {
        const bool urp = known.family == Family::urp_lit || known.family == Family::urp_unlit;
        main_map_ = urp ? "_BaseMap" : "_MainTex";
        tint_ = known.tinted ? color(urp ? "_BaseColor" : "_Color", white) : white;
        if (known.textured) body_map_ = map(main_map_);
        if (known.family <= Family::urp_lit) {
            openpbr(known.family);
        } else {
            classic(known);
        }
        return result_;
    }

private:
    Node srgb(const Color4& color) const {
        Node node = object();
        node.set("srgb",
                 list(std::array{max(color[0], 0.0), max(color[1], 0.0), max(color[2], 0.0)}));
        return node;
    }

    Color4 color(const std::string& name, const Color4& fallback) const {
        return saved_.colors.contains(name) ? saved_.colors.at(name) : fallback;
    }

    /// Unity's shaders place every map as they place the main one.
    std::optional<Node> map(const std::string& name, bool is_color = true) {
        const auto file = find_image(name);
        if (!file) return {};
        const TextureSettings settings = read_texture_settings(*file, context_);
        if (settings.from_height) {
            warn(fmt::format("{} is left out, because Create from Grayscale is not supported",
                             name));
            return {};
        }
        Node texture = object();
        texture.set("texture", text(file->string()));
        if (settings.linear == is_color)
            texture.set("color_space", text(settings.linear ? "linear" : "srgb"));
        set_transform(texture, main_map_);
        return texture;
    }

    static Node tinted(std::optional<Node> texture, const Node& tint) {
        if (!texture) return tint;
        texture->set("tint", tint);
        return *texture;
    }

    /// From `low` to `high` by a texture's alpha, or `high` without one.
    Node by_alpha(std::optional<Node> texture, double low, double high) const {
        if (!texture) return number(std::clamp(high, 0.0, 1.0));
        std::erase_if(texture->children,
                      [](const Node& member) { return member.key == "color_space"; });
        texture->set("channel", text("a"));
        texture->set("low", number(low));
        return tinted(texture, number(high));
    }

    void add_normal_map(double strength) {
        auto texture = map("_BumpMap", false);
        if (!texture) return;
        std::erase_if(texture->children,
                      [](const Node& member) { return member.key == "color_space"; });
        if (strength != 1) texture->set("strength", number(std::clamp(strength, 0.0, 16.0)));
        result_.set("normal", *texture);
    }

    void classic(const KnownShader& known) {
        const bool lit = known.family == Family::diffuse || known.family == Family::specular;
        const char* lit_model = known.family == Family::diffuse ? "lambert" : "blinn_phong";
        result_.set("model", text(lit ? lit_model : "unlit"));
        result_.set("color", tinted(body_map_, srgb(tint_)));
        if (known.family == Family::specular) {
            // The main texture's alpha masks the highlight.
            std::optional<Node> mask = body_map_;
            if (mask) mask->set("channel", text("a"));
            result_.set("specular", tinted(mask, srgb(color("_SpecColor", {0.5, 0.5, 0.5, 1}))));
            result_.set("gloss", number(max(128 * value("_Shininess", 0.078125), 1.0)));
        }
        if (known.bumped) add_normal_map(1);
        if (known.family == Family::urp_unlit && value("_Surface", 0) + value("_AlphaClip", 0) != 0)
            warn("transparency is ignored");
    }

    /// The specular colour is the reflectance head-on, which for OpenPBR's default dielectric is
    /// 0.04.
    void add_specular(const std::optional<Node>& gloss_map) {
        constexpr double default_reflectance = 0.04;
        if (gloss_map) {
            Node weight = *gloss_map;
            weight.set("channel", text("g"));
            result_.set("specular_weight", tinted(weight, number(1 / default_reflectance)));
            warn("_SpecGlossMap sets only the strength of reflections, not their colour");
            return;
        }
        const Color4 stored = color("_SpecColor", {0.2, 0.2, 0.2, 1});
        const Double3 linear = decode_srgb(
            min_each(max_each(Double3(stored[0], stored[1], stored[2]), Double3()), Double3(1)));
        const Double3 hue = linear / max(max_component(linear), 1e-9);
        result_.set("specular_weight", number(max_component(linear) / default_reflectance));
        result_.set("specular_color", list(std::array{hue.x, hue.y, hue.z}));
    }

    void add_emission(bool urp) {
        const Color4 stored = color("_EmissionColor", black);
        const Double3 given = max_each(Double3(stored[0], stored[1], stored[2]), Double3());
        // URP declares the colour [HDR], and those are stored linear.
        const Double3 linear = urp ? given : decode_srgb(given);
        if (!saved_.keywords.contains("_EMISSION") || max_component(linear) == 0) return;
        const Double3 hue = linear / max_component(linear);
        result_.set("emission_color",
                    tinted(map("_EmissionMap"), list(std::array{hue.x, hue.y, hue.z})));
        result_.set("emission_luminance", number(1000 * max_component(linear)));
    }

    void add_opacity(bool urp) {
        const double mode = value("_Mode", 0), alpha = tint_[3];
        if (urp ? value("_AlphaClip", 0) != 0 : mode == 1) {
            // A ramp so steep that it steps from 0 to 1 at the cutoff.
            constexpr double slope = 1000;
            const double low = 1 - slope * value("_Cutoff", 0.5);
            result_.set("geometry_opacity", by_alpha(body_map_, low, low + slope * alpha));
        } else if (urp ? value("_Surface", 0) != 0 : mode != 0) {
            result_.set("geometry_opacity", by_alpha(body_map_, 0, alpha));
            if (urp || mode == 3)
                warn("transparency fades reflections too; for glass, set transmission_weight");
        }
    }

    void openpbr(Family family) {
        const bool urp = family == Family::urp_lit;
        const bool specular =
            urp ? value("_WorkflowMode", 1) == 0 : family == Family::specular_setup;
        result_.set("model", text("openpbr"));
        result_.set("base_color", tinted(body_map_, srgb(tint_)));
        const auto gloss_map = map(specular ? "_SpecGlossMap" : "_MetallicGlossMap", false);
        if (specular) {
            add_specular(gloss_map);
        } else {
            result_.set(
                "base_metalness",
                gloss_map ? *gloss_map : number(std::clamp(value("_Metallic", 0), 0.0, 1.0)));
        }
        const bool in_body = value("_SmoothnessTextureChannel", 0) == 1;
        const double built_in =
            in_body || gloss_map ? value("_GlossMapScale", 1) : value("_Glossiness", 0.5);
        const double smoothness = urp ? value("_Smoothness", 0.5) : built_in;
        result_.set("specular_roughness",
                    by_alpha(in_body ? body_map_ : gloss_map, 1, 1 - smoothness));
        add_normal_map(value("_BumpScale", 1));
        add_emission(urp);
        add_opacity(urp);

        const bool highlights = value("_SpecularHighlights", 1) != 0;
        const bool reflections =
            value(urp ? "_EnvironmentReflections" : "_GlossyReflections", 1) != 0;
        if (!highlights && !reflections) result_.set("specular_weight", number(0));
        if (highlights != reflections)
            warn("highlights and reflections cannot be turned off separately; both are shown");
        for (const char* name :
             {"_OcclusionMap", "_ParallaxMap", "_DetailAlbedoMap", "_DetailNormalMap"}) {
            if (has_image(name)) warn(fmt::format("{} is ignored", name));
        }
    }

    Node result_ = object();
    std::string main_map_;
    Color4 tint_ = white;
    std::optional<Node> body_map_;
};

}  // namespace

std::optional<Node> convert_stock_material(const fs::path& file, const UnityMaterial& saved,
                                           const LoadContext& context) {
    const KnownShader* known = find_known(saved.shader);
    if (known == nullptr) return {};
    return StockConverter(file, saved, context).convert(*known);
}

}  // namespace matprev
