#include <fmt/format.h>

#include "base/color.h"
#include "config/unity_asset.h"
#include "shader/shaderlab.h"

namespace matprev {
namespace {

using Color4 = std::array<double, 4>;

constexpr int max_variant_depth = 16;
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

/// Makes the Nodes of one material.
class Builder {
public:
    explicit Builder(const fs::path& file) : place_(Place::named(file.string())) {}

    Node object() const { return Node::make(Node::Kind::object, place_); }
    Node text(std::string value) const {
        return Node::make(Node::Kind::text, place_, std::move(value));
    }

    /// Unity keeps floats, whose shortest spelling is what the user typed.
    Node number(double value) const {
        Node node = Node::make(Node::Kind::number, place_);
        node.number = std::strtod(fmt::format("{}", float(value)).c_str(), nullptr);
        return node;
    }

    template <class Numbers>
    Node list(const Numbers& values) const {
        Node node = Node::make(Node::Kind::array, place_);
        for (const double value : values) node.children.push_back(number(value));
        return node;
    }

    Node srgb(const Color4& color) const {
        Node node = object();
        node.set("srgb",
                 list(std::array{max(color[0], 0.0), max(color[1], 0.0), max(color[2], 0.0)}));
        return node;
    }

    Node shader_material(const ShaderLab& lab) const {
        Node material = object();
        material.set("model", text("shader"));
        material.set("file", text(lab.file.string()));
        Node& properties = material.set("properties", object());
        for (const Property& property : lab.properties) {
            if (property.is_image()) continue;
            properties.set(property.name, property.kind == Property::Kind::number
                                              ? number(property.value[0])
                                              : list(property.value));
        }
        return material;
    }

private:
    Place place_;
};

class Converter : Builder {
public:
    Converter(const fs::path& file, Reading& reading)
        : Builder(file), file_(file), reading_(reading), saved_(read(file, 0)) {}

    Node convert() {
        const KnownShader* known = find_known(saved_.shader);
        if (known == nullptr) return users_shader();
        const bool urp = known->family == Family::urp_lit || known->family == Family::urp_unlit;
        main_map_ = urp ? "_BaseMap" : "_MainTex";
        tint_ = known->tinted ? color(urp ? "_BaseColor" : "_Color", white) : white;
        if (known->textured) body_map_ = map(main_map_);
        if (known->family <= Family::urp_lit) {
            openpbr(known->family);
        } else {
            classic(*known);
        }
        return result_;
    }

private:
    /// A variant stores only what differs from its parent.
    UnityMaterial read(const fs::path& file, int depth) {
        UnityMaterial material = read_unity_material(file, reading_);
        if (material.parent.empty()) return material;
        const auto parent = find_asset(material.parent.guid, file);
        if (!parent || depth == max_variant_depth) {
            throw Error(fmt::format(
                "{}:{}: cannot find the material that this is a variant of\n  its GUID is {}",
                file.string(), material.parent.line, excerpt(material.parent.guid)));
        }
        reading_.files.push_back(*parent);
        UnityMaterial base = read(*parent, depth + 1);
        material.textures.merge(base.textures);
        material.numbers.merge(base.numbers);
        material.colors.merge(base.colors);
        return material;
    }

    void warn(std::string_view message) {
        reading_.warnings.push_back(fmt::format("{}: {}", file_.string(), message));
    }

    double value(const std::string& name, double fallback) const {
        return saved_.numbers.contains(name) ? saved_.numbers.at(name) : fallback;
    }

    Color4 color(const std::string& name, const Color4& fallback) const {
        return saved_.colors.contains(name) ? saved_.colors.at(name) : fallback;
    }

    bool has_image(const std::string& name) const {
        return saved_.textures.contains(name) && !saved_.textures.at(name).image.empty();
    }

    /// Unity shows the property's default for a texture that it cannot find, and so does this.
    std::optional<fs::path> find_image(const std::string& name) {
        if (!has_image(name)) return {};
        const AssetReference& image = saved_.textures.at(name).image;
        auto file = image.built_in() ? std::nullopt : find_asset(image.guid, file_);
        if (file) reading_.files.push_back(*file);
        if (std::error_code missing; file && fs::exists(*file, missing)) {
            const std::string extension = extension_of(*file);
            if (extension != ".cubemap" && extension != ".rendertexture" && extension != ".asset")
                return file;
            warn(fmt::format("{} is left out, because {} is not an image", name, file->string()));
        } else if (file) {
            warn(fmt::format("{} is left out, because {} is missing", name, file->string()));
        } else {
            warn(fmt::format("{} is left out, because no .meta file nearby has the GUID {}", name,
                             excerpt(image.guid)));
        }
        return {};
    }

    void set_transform(Node& texture, const std::string& name) const {
        if (!saved_.textures.contains(name)) return;
        const auto& [image, scale, offset] = saved_.textures.at(name);
        if (scale != Double2{1, 1}) texture.set("tiling", list(std::array{scale.x, scale.y}));
        if (offset != Double2{}) texture.set("offset", list(std::array{offset.x, offset.y}));
    }

    // The user's own shader.

    ShaderLab find_shader() {
        const AssetReference& shader = saved_.shader;
        const auto error = [&](std::string_view problem, std::string_view advice) {
            return Error(fmt::format("{}:{}: {}\n  {}", file_.string(), max(shader.line, 1),
                                     problem, advice));
        };
        if (shader.empty()) throw error("the material has no shader", "choose one in Unity");
        if (shader.built_in()) {
            throw error(
                fmt::format("Unity's built-in shader {} is not supported", excerpt(shader.file_id)),
                "those that are: Standard, Legacy Diffuse and Specular, Mobile/Diffuse, "
                "Unlit/Color and Unlit/Texture");
        }
        const auto file = find_asset(shader.guid, file_);
        // A .shader file's one shader always has this fileID.
        if (file ? extension_of(*file) == ".shadergraph" : shader.file_id != "4800000")
            throw error("Shader Graph is not supported",
                        "use a material of Standard, URP Lit or a .shader file");
        if (!file) {
            throw error(
                fmt::format("cannot find the shader with the GUID {}", excerpt(shader.guid)),
                "keep the material in its Unity project, or put the shader and its .meta file "
                "beside it");
        }
        return read_shaderlab(reading_.files.emplace_back(*file));
    }

    Node shader_texture(const Property& property) {
        Node texture = object();
        if (const auto file = find_image(property.name)) {
            const TextureSettings settings = read_texture_settings(*file, reading_);
            texture.set("texture", text(file->string()));
            if (settings.linear != property.data)
                texture.set("color_space", text(settings.linear ? "linear" : "srgb"));
            if (settings.clamp && property.kind != Property::Kind::cube)
                texture.set("wrap", text("clamp"));
            if (settings.nearest) texture.set("filter", text("point"));
            if (settings.from_height)
                warn(fmt::format("{}: Create from Grayscale is not supported", property.name));
        }
        set_transform(texture, property.name);
        return texture;
    }

    Node users_shader() {
        const ShaderLab lab = find_shader();
        Node material = shader_material(lab);
        Node& properties = *material.find("properties");
        for (const Property& property : lab.properties) {
            const std::string& name = property.name;
            if (property.is_image()) {
                if (const Node texture = shader_texture(property); !texture.children.empty())
                    properties.set(name, texture);
            } else if (property.kind == Property::Kind::number) {
                properties.set(name, number(value(name, property.value[0])));
            } else if (saved_.colors.contains(name)) {
                properties.set(name, list(saved_.colors.at(name)));
            }
        }
        if (saved_.keywords.empty()) return material;
        Node& keywords = material.set("keywords", list(std::array<double, 0>()));
        for (const std::string& keyword : saved_.keywords)
            keywords.children.push_back(text(keyword));
        return material;
    }

    // Unity's shaders.

    /// Unity's shaders place every map as they place the main one.
    std::optional<Node> map(const std::string& name, bool is_color = true) {
        const auto file = find_image(name);
        if (!file) return {};
        const TextureSettings settings = read_texture_settings(*file, reading_);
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

    const fs::path& file_;
    Reading& reading_;
    UnityMaterial saved_;
    Node result_ = object();
    std::string main_map_;
    Color4 tint_ = white;
    std::optional<Node> body_map_;
};

}  // namespace

Node import_unity_material(const fs::path& file, Reading& reading) {
    return Converter(file, reading).convert();
}

Node import_unity_shader(const fs::path& file, Reading& /*reading*/) {
    return Builder(file).shader_material(read_shaderlab(file));
}

}  // namespace matprev
