#include "spec/material.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/hlsl/shader_material.h"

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

}  // namespace

ParamSpec parse_parameter(const Node& node, const ParamInfo& info, Disk& disk, Problems& problems) {
    const bool takes_texture = info.kind == ParamKind::color || info.kind == ParamKind::number;
    if (!takes_texture || !node.is(Node::Kind::object) || node.find("srgb") != nullptr) {
        return {to_constant(node, info), {}};
    }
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

namespace {

ParamSpec parse_normal_map(const Node& node, Disk& disk, Problems& problems) {
    if (node.is(Node::Kind::text)) {
        Node expanded = Node::make(Node::Kind::object, node.place);
        expanded.set("texture", node);
        return parse_normal_map(expanded, disk, problems);
    }
    Fields fields(node, problems);
    const TextureSpec texture = read_texture(node, fields, disk);
    float strength = 1;
    bool directx = false;
    fields.read("strength", strength, to_number, normal_strength_range);
    fields.read("convention", directx, to_choice, convention_names);
    fields.reject_others("a normal map");
    return {{strength, directx ? -strength : strength, 1}, texture};
}

}  // namespace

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

ParamSpec& MaterialSpec::operator[](std::string_view parameter) {
    const auto found = std::ranges::find(model->parameters, parameter, &ParamInfo::name);
    return parameters.at(size_t(found - model->parameters.begin()));
}

MaterialTraits MaterialSpec::traits() const {
    if (model->traits == nullptr) return {};
    std::vector<ParamSpan> spans;
    spans.reserve(parameters.size());
    for (const auto& [constant, texture, low] : parameters)
        spans.push_back({texture ? low : constant, constant, texture.has_value()});
    return model->traits(spans);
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
    const bool is_shader = name == shader_model_name;
    MaterialSpec material = is_shader ? parse_shader_material(node, fields, context, problems)
                                      : MaterialSpec(models, name);

    const auto parameters = is_shader ? std::span<const ParamInfo>() : material.model->parameters;
    for (const ParamInfo& info : parameters) {
        fields.with(info.name, [&](const Node& value) {
            material[info.name] = info.kind == ParamKind::direction
                                      ? parse_normal_map(value, context.disk, problems)
                                      : parse_parameter(value, info, context.disk, problems);
        });
    }
    fields.with("normal", [&](const Node& value) {
        material.normal_map = parse_normal_map(value, context.disk, problems);
    });
    for (const std::string_view key : {"model", "extends", "description", "$schema"})
        fields.with(key, to_text);
    fields.reject_others(is_shader ? "a shader material" : name, parameters);
    return material;
}

}  // namespace matprev
