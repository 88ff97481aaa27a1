#include "spec/material.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/lists.h"
#include "spec/material_fold.h"
#include "spec/reference.h"

namespace matprev {
namespace {

Rgb to_constant(const Node& node, const ParamInfo& info) {
    switch (info.kind) {
        case ParamKind::color: return to_color(node, info.range);
        case ParamKind::number: return Rgb(float(to_number(node, info.range)));
        case ParamKind::flag: return Rgb(to_flag(node) ? 1.0f : 0.0f);
        default: return Rgb(float(to_choice(node, info.choices)));
    }
}

/// A bare file name stands for {"texture": NAME}.
Node as_texture_object(const Node& node) {
    if (!node.is(Node::Kind::text)) return node;
    Node object = Node::make(Node::Kind::object, node.place);
    object.set("texture", node);
    return object;
}

/// Other text, such as "red" or "0,5", is a constant that was mistyped.
bool names_texture(const Node& node) {
    if (!node.is(Node::Kind::text))
        return node.is(Node::Kind::object) && node.find("srgb") == nullptr;
    const std::string extension = extension_of(node.text);
    return extension.size() > 1 && extension[1] >= 'a' && extension[1] <= 'z';
}

ParamSpec parse_direction(const Node& written, bool is_normal, Disk& disk, Problems& problems) {
    const Node node = as_texture_object(written);
    Fields fields(node, problems);
    TextureSpec texture = read_texture(node, fields, disk);
    texture.normal_map = is_normal;
    float strength = 1;
    bool directx = false;
    fields.read("strength", strength, to_number, normal_strength_range);
    fields.read("convention", directx, to_choice, convention_names);
    fields.reject_others("a normal map");
    return {{strength, directx ? -strength : strength, 1}, texture};
}

HeightSpec parse_height(const Node& written, Disk& disk, Problems& problems) {
    const Node node = as_texture_object(written);
    Fields fields(node, problems);
    HeightSpec height{read_texture(node, fields, disk)};
    height.texture.channel = Channel::red;
    fields.read("channel", height.texture.channel, to_choice, channel_names);
    fields.read("scale", height.scale, to_number, height_scale_range);
    fields.read("midlevel", height.midlevel, to_number, any_number);
    fields.read("displace", height.displace, to_flag);
    fields.reject_others("a height map");
    return height;
}

/// The parameter that a word of another model or program stands for, or null.
const ParamInfo* meant_by(std::string_view word, std::span<const ParamInfo> parameters) {
    static const std::vector<std::vector<std::string_view>> synonyms{
        {"color", "base_color", "colour", "albedo", "diffuse", "basecolor", "diffuse_color"},
        {"specular_roughness", "gloss", "roughness", "smoothness", "shininess", "glossiness"},
        {"base_metalness", "metalness", "metallic", "metal"},
        {"specular", "specular_weight", "specular_color"},
        {"specular_ior", "ior"},
        {"specular_roughness_anisotropy", "anisotropy"},
        {"geometry_opacity", "opacity", "alpha"},
        {"emission_luminance", "emission", "emissive"},
        {"transmission_weight", "transmission"},
        {"subsurface_weight", "subsurface"},
        {"coat_weight", "coat", "clearcoat"},
        {"fuzz_weight", "fuzz", "sheen"}};
    for (const auto& names : synonyms) {
        if (!contains(names, lowercase(word))) continue;
        for (const std::string_view name : names) {
            const auto found = std::ranges::find(parameters, name, &ParamInfo::name);
            if (found != parameters.end()) return &*found;
        }
    }
    return nullptr;
}

void reject_synonyms(const Node& node, const ModelInfo& model, Fields& fields) {
    for (const Node& member : node.children) {
        const ParamInfo* meant = meant_by(member.key, model.parameters);
        const bool is_known = std::ranges::find(model.parameters, member.key, &ParamInfo::name) !=
                              model.parameters.end();
        if (meant == nullptr || is_known) continue;
        fields.with(member.key, [&](const Node& value) {
            value.fail(fmt::format("{} has no such parameter", model.text.name),
                       fmt::format("did you mean \"{}\"? ({}, default {})", meant->name,
                                   describe_type(*meant), describe_default(*meant)));
        });
    }
}

/// Keeps the colours of texels that are cut away from bleeding into those that show.
void cut_out_colors(MaterialSpec& material) {
    const auto infos = material.model->parameters;
    if (std::ranges::find(infos, opacity_name, &ParamInfo::name) == infos.end()) return;
    const ParamSpec& opacity = material[opacity_name];
    if (!opacity.texture || opacity.low != Rgb()) return;
    for (size_t i = 0; i < infos.size(); ++i) {
        std::optional<TextureSpec>& map = material.parameters[i].texture;
        if (map && infos[i].kind == ParamKind::color) cut_out(*map, *opacity.texture);
    }
}

}  // namespace

ParamSpec parse_parameter(const Node& written, const ParamInfo& info, Disk& disk,
                          Problems& problems) {
    if (info.kind == ParamKind::direction)
        return parse_direction(written, info.fallback == normal_info.fallback, disk, problems);
    const bool takes_texture = info.kind == ParamKind::color || info.kind == ParamKind::number;
    if (!takes_texture || !names_texture(written)) return {to_constant(written, info), {}};
    const Node node = as_texture_object(written);
    Fields fields(node, problems);
    TextureSpec texture = read_texture(node, fields, disk);
    if (info.kind == ParamKind::number) texture.channel = Channel::red;
    fields.read("channel", texture.channel, to_choice, channel_names);
    // A textured number is clamped to its range when it is looked up.
    ParamInfo ends = info;
    if (info.kind == ParamKind::number) ends.range = any_number;
    Rgb tint(1), low;
    fields.read("tint", tint, to_constant, ends);
    fields.read("low", low, to_constant, ends);
    fields.reject_others("a texture");
    return {tint, texture, low};
}

std::vector<std::string_view> model_names(Models models) {
    std::vector<std::string_view> names;
    for (const ModelInfo& model : models) names.push_back(model.text.name);
    return names;
}

MaterialSpec::MaterialSpec(Models models, std::string_view name) {
    const auto names = model_names(models);
    model_index = uint32_t(std::ranges::find(names, name) - names.begin());
    if (model_index == names.size()) {
        throw Error(fmt::format("there is no model \"{}\"\n  {}", excerpt(name),
                                suggest(name, {names.begin(), names.end()})));
    }
    model = &models[model_index];
    for (const ParamInfo& info : model->parameters) parameters.push_back({info.fallback, {}});
}

MaterialSpec::MaterialSpec(const ModelInfo& own_model) : model(&own_model) {}

const ParamInfo& MaterialSpec::info_of(std::string_view parameter) const {
    if (parameter == normal_info.name) return normal_info;
    const auto found = std::ranges::find(model->parameters, parameter, &ParamInfo::name);
    if (found == model->parameters.end())
        throw Error(
            fmt::format("{} has no parameter \"{}\"", model->text.name, excerpt(parameter)));
    return *found;
}

ParamSpec& MaterialSpec::operator[](std::string_view parameter) {
    const ParamInfo& info = info_of(parameter);
    return &info == &normal_info ? normal_map
                                 : parameters.at(size_t(&info - model->parameters.data()));
}

void MaterialSpec::set(std::string_view parameter, std::shared_ptr<const MaterialGraph> graph,
                       Values values) {
    (*this)[parameter] = fold({std::move(graph), std::move(values)}, info_of(parameter));
}

MaterialTraits MaterialSpec::traits() const {
    if (model->traits == nullptr) return {};
    std::vector<ParamSpan> spans;
    spans.reserve(parameters.size());
    for (const ParamSpec& value : parameters) {
        const Rgb low = value.varies() ? value.low : value.constant;
        spans.push_back({low, value.constant, value.varies()});
    }
    return model->traits(spans);
}

void read_material_keys(MaterialSpec& material, Fields& fields, Disk& disk, Problems& problems) {
    const auto read = [&](const ParamInfo& info) {
        fields.with(info.name, [&](const Node& value) {
            if (value.find(link_key) != nullptr) {
                material.links.push_back(value);
            } else {
                material[info.name] = parse_parameter(value, info, disk, problems);
            }
        });
    };
    if (!material.shader) std::ranges::for_each(material.model->parameters, read);
    read(normal_info);
    fields.with("height",
                [&](const Node& value) { material.height = parse_height(value, disk, problems); });
    for (const std::string_view key : {"model", "extends", "description", "$schema"})
        fields.with(key, to_text);
    cut_out_colors(material);
}

MaterialSpec parse_material(const Node& node, const LoadContext& context, Problems& problems) {
    const Models models = context.models;
    Fields fields(node, problems);
    auto names = model_names(models);
    names.push_back(shader_model_name);
    const Node* model = node.find("model");
    if (model == nullptr) {
        node.fail("the material names no lighting model",
                  fmt::format("add \"model\", with one of: {}", fmt::join(names, ", ")));
    }
    const std::string_view name = names[to_choice(*model, names)];
    if (name == shader_model_name) {
        static constexpr ModelInfo unread{{shader_model_name, {}, {}, {}}, false, {}};
        MaterialSpec material(unread);
        material.shader_node = node;
        return material;
    }
    MaterialSpec material(models, name);
    read_material_keys(material, fields, context.disk, problems);
    reject_synonyms(node, *material.model, fields);
    fields.reject_others(name, material.model->parameters);
    return material;
}

}  // namespace matprev
