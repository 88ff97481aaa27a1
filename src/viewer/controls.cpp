#include "viewer/controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "import/hlsl/harness.h"
#include "import/hlsl/shader_material.h"
#include "json/print.h"
#include "json/table.h"
#include "viewer/save.h"

namespace matprev {
namespace {

using Json = nlohmann::json;

/// A material that is written in the input, or in a file that it names.
struct Slot {
    Words steps;
    std::string name;
    const MaterialSpec* material;
};

std::vector<Slot> slots_of(const SceneSpec& scene) {
    std::vector<Slot> slots;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        const ObjectSpec& object = scene.objects[i];
        const std::string index = std::to_string(i);
        const std::string name =
            fmt::format("{}: {}", i,
                        object.mesh.empty() ? std::string(shape_names.at(size_t(object.shape)))
                                            : object.mesh.filename().string());
        if (object.material)
            slots.push_back({{"objects", index, "material"}, name, &*object.material});
        for (const auto& [part, material] : object.named_materials)
            slots.push_back({{"objects", index, "materials", part},
                             fmt::format("{}, {}", name, part),
                             &material});
    }
    return slots;
}

Words choices_of(std::string_view render_key) {
    const ValueType render = render_settings_type();
    const Names names = std::ranges::find(render.keys, render_key, &KeyInfo::name)->type->choices;
    return {names.begin(), names.end()};
}

/// Without the digits that widening to a double adds.
double as_written(float value) { return std::stod(fmt::format("{}", value)); }

Json numbers(std::span<const float> values) {
    Json list = Json::array();
    for (const float value : values) list.push_back(as_written(value));
    return list;
}

Json value_json(const ParamInfo& info, const Rgb& value) {
    switch (info.kind) {
        case ParamKind::color: return numbers(std::array{value.x, value.y, value.z});
        case ParamKind::number: return as_written(value.x);
        case ParamKind::flag: return value.x != 0;
        case ParamKind::choice: return info.choices[size_t(value.x)];
        default: return nullptr;
    }
}

/// The texture that `node` names, as an object with an absolute path. Null if it names none.
Json map_json(const Node* node) {
    if (node == nullptr) return nullptr;
    const bool is_name = node->is(Node::Kind::text) && !node->text.starts_with('#');
    const Node* file = is_name ? node : node->find("texture");
    if (file == nullptr) return nullptr;
    Json map = is_name ? Json() : Json::parse(to_json_line(*node));
    Disk disk;
    map["texture"] = fs::absolute(to_path(*file, disk)).lexically_normal().string();
    return map;
}

Json control(const Node& material, const Words& key, const char* kind, std::string_view help) {
    return {{"key", key},   {"label", replace_all(key.back(), '_', " ")},
            {"group", ""},  {"kind", kind},
            {"help", help}, {"is_set", find_at(material, key) != nullptr}};
}

Json parameter_control(const Node& material, const ParamInfo& info, const ParamSpec& value) {
    constexpr std::array kinds{"color", "number", "flag", "choice", "image"};  // As in ParamKind.
    const Node* node = material.find(info.name);
    const bool takes_texture = info.kind != ParamKind::flag && info.kind != ParamKind::choice;
    const Json map = takes_texture ? map_json(node) : Json();
    const bool is_computed = value.varies() && map.is_null();
    Json json = control(material, {std::string(info.name)},
                        is_computed ? "computed" : kinds.at(size_t(info.kind)), info.help);
    json.update({{"value", value_json(info, value.constant)},
                 {"low", info.range.low},
                 {"high", info.range.high},
                 {"usual", info.fallback.x},
                 {"takes_texture", takes_texture},
                 {"map", map}});
    if (info.kind != ParamKind::direction) json["fallback"] = value_json(info, info.fallback);
    for (const std::string_view name : info.choices)
        json["choices"].push_back(Json::array({name, name}));
    return json;
}

/// Neighbours in the table whose names start with the same words, as coat_weight and coat_color
/// do, make a group.
void group_by_prefix(std::span<Json> controls) {
    const auto label = [](const Json& one) { return one["label"].get<std::string>(); };
    for (auto first = controls.begin(); first != controls.end();) {
        std::string prefix = label(*first);
        const std::string word = prefix.substr(0, prefix.find(' ')) + ' ';
        const auto end = std::find_if(first + 1, controls.end(), [&](const Json& one) {
            return !label(one).starts_with(word);
        });
        const std::span group(first, end);
        first = end;
        if (group.size() < 2) continue;
        for (const Json& one : group) {
            const std::string other = label(one);
            prefix.erase(std::ranges::mismatch(prefix, other).in1, prefix.end());
        }
        prefix.resize(prefix.rfind(' ') + 1);
        for (Json& one : group) {
            one["group"] = prefix.substr(0, prefix.size() - 1);
            one["label"] = label(one).substr(prefix.size());
        }
    }
}

std::vector<Json> model_controls(const Node& node, const MaterialSpec& material, Models models) {
    const ModelInfo& model = *material.model;
    std::vector<Json> controls{control(node, {"model"}, "choice", model.text.summary)};
    controls[0]["value"] = model.text.name;
    for (const std::string_view name : model_names(models))
        controls[0]["choices"].push_back(Json::array({name, name}));
    for (size_t i = 0; i < model.parameters.size(); ++i) {
        controls.push_back(parameter_control(node, model.parameters[i], material.parameters[i]));
        controls.back()["of_model"] = true;
    }
    ParamInfo normal = normal_info;
    normal.help = "A normal map, in tangent space.";
    controls.push_back(parameter_control(node, normal, material.normal_map));
    group_by_prefix(controls);
    return controls;
}

Json property_control(const Node& material, const Words& key, const Property& property) {
    constexpr std::array kinds{"number", "vector", "color", "image", "image"};  // As in Property.
    Json json = control(material, key, kinds.at(size_t(property.kind)), property.tooltip);
    json["label"] = property.label.empty() ? key.back() : property.label;
    const Node* node = find_at(material, key);
    if (property.is_image()) {
        json.update({{"takes_texture", true}, {"map", map_json(node)}});
    } else if (property.kind == Property::Kind::number) {
        json.update({{"value", as_written(property.value.at(0))}, {"integer", property.integer}});
        if (property.range)
            json.update({{"low", property.range->low}, {"high", property.range->high}});
        if (property.toggle) json["kind"] = "flag";
        if (!property.options.empty())
            json.update({{"kind", "choice"}, {"choices", property.options}});
    } else {
        json.update({{"value", numbers(property.value)},
                     {"srgb", !property.hdr},
                     {"hdr", property.hdr},
                     {"as_vector", node != nullptr && node->find("vector") != nullptr}});
    }
    return json;
}

std::vector<Json> shader_controls(const Node& node, const UserShader& shader) {
    std::vector<Json> controls;
    if (!shader.lighting.empty()) {
        const ParamInfo color{"color", ParamKind::color,        Rgb(0.8f),
                              {0, 4},  "The surface's albedo.", {}};
        Disk disk;
        Problems none;
        const Node* given = node.find(color.name);
        controls.push_back(parameter_control(node, color,
                                             given != nullptr
                                                 ? parse_parameter(*given, color, disk, none)
                                                 : ParamSpec{color.fallback, {}}));
    }
    std::string header;  // It holds until the next one.
    for (const Property& property : shader.lab.properties) {
        const std::string& name = property.name;
        if (!property.header.empty()) header = property.header;
        if (name.starts_with(surface_prefix) && !name.ends_with("_Albedo")) {
            controls.push_back(
                property_control(node, {"surface", name.substr(surface_prefix.size())}, property));
            controls.back()["group"] = "surface";
        } else if (!property.hidden && !name.starts_with("matprev_")) {
            controls.push_back(property_control(node, {"properties", name}, property));
            controls.back()["group"] = header;
        }
    }
    return controls;
}

Json describe_material(const Slot& slot, const Document& document, Models models) {
    const Node& node = *find_at(document.root, slot.steps);
    const Node* description = node.find("description");
    const auto& shader = slot.material->shader;
    return {{"pointer", to_pointer(slot.steps)},
            {"name", slot.name},
            {"description", description != nullptr ? description->text : ""},
            {"controls", shader ? shader_controls(node, shader->shader)
                                : model_controls(node, *slot.material, models)}};
}

Json describe_camera(Renderer& renderer) {
    const CameraSpec& camera = renderer.spec().camera;
    Json json{{"azimuth", camera.azimuth_degrees},
              {"elevation", camera.elevation_degrees},
              {"zoom", camera.zoom}};
    if (const auto& position = camera.position) {
        const Double3 target = camera.target.value_or(renderer.scene().layout().pivot);
        json["position"] = {position->x, position->y, position->z};
        json["target"] = {target.x, target.y, target.z};
    }
    return json;
}

}  // namespace

Json describe_choices(Models models) {
    Json json{{"shapes", shape_names},
              {"presets", preset_names()},
              {"views", choices_of("view")},
              {"shadings", choices_of("shading")}};
    for (const ModelInfo& model : models) {
        Json& one = json["models"][std::string(model.text.name)];
        for (const ParamInfo& parameter : model.parameters) {
            one["keys"].push_back(parameter.name);
            if (parameter.kind == ParamKind::color && !one.contains("color"))
                one["color"] = parameter.name;
        }
    }
    return json;
}

Json describe_scene(Renderer& renderer, const ViewedFolder::Loaded& loaded) {
    const Document& document = renderer.document();
    const PictureSettings& render = document.scene.render;
    const Request& request = renderer.request();
    const Stage& stage = request.stage;
    const auto is_given = [&](const Words& steps) {
        return find_at(document.root, steps) != nullptr;
    };
    const auto or_else = [](const std::string& name, std::string_view other) {
        return name.empty() ? std::string(other) : name;
    };
    const Node* light_rotation = document.root.find("light_rotation");
    const fs::path target = save_target(request.file);

    Json json{
        {"version", loaded.version},
        {"save_as", target == request.file ? "" : target.filename().string()},
        {"command", render_command(request, document.in_studio)},
        {"shape", loaded.takes_shape ? or_else(stage.mesh, or_else(stage.shape, "ball")) : ""},
        {"has_lights", !document.in_studio},
        {"environment",
         or_else(stage.environment, document.in_studio ? presets().front().name : "")},
        {"view", choices_of("view").at(size_t(render.view.tone_map))},
        {"shading", choices_of("shading").at(size_t(render.shading))},
        {"has_forward_keys",
         is_given({"render", "shadows"}) || is_given({"render", "color_space"})},
        {"exposure", render.view.exposure_stops},
        {"width", render.width},
        {"height", render.height},
        {"light_rotation", light_rotation != nullptr ? light_rotation->number : 0},
        {"camera", describe_camera(renderer)},
        {"materials", Json::array()}};
    for (const Slot& slot : slots_of(document.scene))
        json["materials"].push_back(describe_material(slot, document, renderer.models()));
    return json;
}

const MaterialSpec* find_material(const Document& document, const std::string& pointer) {
    const std::vector<Slot> slots = slots_of(document.scene);
    const auto found = std::ranges::find(slots, split_path(pointer), &Slot::steps);
    return found != slots.end() ? found->material : nullptr;
}

}  // namespace matprev
