#include "spec/schema.h"

#include "json/schema.h"
#include "spec/scene_spec.h"

namespace matprev {
namespace {

using json_schema::any_of, json_schema::described, json_schema::Json, json_schema::object_of;

Json of_type(const char* type) { return {{"type", type}}; }
Json one_name_of(Names names) { return json_schema::of(takes::choice(names)); }
Json number_in(Range range) { return json_schema::of(takes::number(range)); }
Json color_in(Range range) { return json_schema::of(takes::color(range)); }

Json texture_with(Json properties) {
    properties["texture"] = of_type("string");
    properties["tiling"] = properties["offset"] = json_schema::of(takes::pair(uv_range));
    properties["color_space"] = one_name_of(encoding_names);
    const ValueType wrap = takes::choice(wrap_mode_names);
    properties["wrap"] = json_schema::of(takes::any_of({wrap, takes::list(wrap, 2)}));
    properties["border"] = color_in({0, any_number.high});
    properties["filter"] = one_name_of(texture_filter_names);
    properties["alpha_is_opacity"] = of_type("boolean");
    return any_of({of_type("string"), object_of(properties, "texture")});
}

Json link_schema() {
    const std::string key(link_key);
    return object_of(
        {{key, described(of_type("string"), "A MaterialX material that computes it.")}},
        key.c_str());
}

Json height_map_schema() {
    return texture_with({{"channel", one_name_of(channel_names)},
                         {"scale", number_in(height_scale_range)},
                         {"midlevel", of_type("number")},
                         {"displace", of_type("boolean")}});
}

Json parameter_schema(const ParamInfo& parameter) {
    if (parameter.kind == ParamKind::direction)
        return {{"$ref", "#/$defs/normal"}, {"description", parameter.help}};
    const std::string fallback = describe_default(parameter);
    Json schema;
    if (parameter.kind == ParamKind::choice) {
        schema = one_name_of(parameter.choices);
    } else if (parameter.kind == ParamKind::flag) {
        schema = of_type("boolean");
    } else {
        const Json constant = parameter.kind == ParamKind::color ? color_in(parameter.range)
                                                                 : number_in(parameter.range);
        schema = any_of(
            {constant,
             texture_with(
                 {{"tint", constant}, {"low", constant}, {"channel", one_name_of(channel_names)}}),
             link_schema()});
    }
    schema["description"] = parameter.help;
    schema["default"] =
        parameter.kind == ParamKind::choice ? Json(fallback) : Json::parse(fallback);
    return schema;
}

/// Adds the keys that every model has.
Json alternative(std::string_view name, std::string_view summary, const Json& own) {
    Json properties{{"model", {{"const", name}, {"description", summary}}}};
    properties.update(own);
    properties["normal"] = {{"$ref", "#/$defs/normal"}};
    properties["height"] = {{"$ref", "#/$defs/height"}};
    for (const char* key : {"extends", "description", "$schema"})
        properties[key] = of_type("string");
    const Json paths{{"\\.", {{"description", "With extends: a part of the base's value."}}}};
    return {{"title", name},
            {"properties", properties},
            {"patternProperties", paths},
            {"additionalProperties", false}};
}

Json model_schema(const ModelInfo& model) {
    Json parameters = Json::object();
    for (const ParamInfo& parameter : model.parameters)
        parameters[std::string(parameter.name)] = parameter_schema(parameter);
    return alternative(model.text.name, model.text.summary, parameters);
}

Json shader_schema(Models models) {
    const auto key = [](const char* type, const char* help) {
        return described(of_type(type), help);
    };
    const ParamInfo color{
        "color", ParamKind::color, Rgb(0.8f), {0, 4}, "A lighting function's albedo.", {}};
    Json keys{{"file", key("string", "A .shader, or an include with a lighting function.")},
              {"builtin", key("string", "One of Unity's own shaders by name, in place of a file.")},
              {"color_space",
               {{"enum", {"linear", "gamma"}}, {"description", "That of the Unity project."}}},
              {"lighting", key("string", "The lighting function's name, without Lighting.")},
              {"color", parameter_schema(color)},
              {"surface", key("object", "Further members of the lighting function's surface.")},
              {"properties", key("object", "By their names in the source. Colours are sRGB.")},
              {"keywords", key("array", "The shader keywords that are on.")},
              {"time", key("number", "Seconds, for _Time.")},
              {"time_per_turn", key("number", "Seconds that pass in one turn of a turntable.")}};
    // A Standard shader feeds OpenPBR, whose other parameters the material may set.
    for (const ParamInfo& parameter : MaterialSpec(models, "openpbr").model->parameters)
        keys[std::string(parameter.name)] = {{"description", parameter.help}};
    return alternative("shader", "Your own Unity shader.", keys);
}

Json material_body(Models models) {
    std::vector<Json> alternatives;
    for (const ModelInfo& model : models) alternatives.push_back(model_schema(model));
    if (models.size() > 1) alternatives.push_back(shader_schema(models));
    return {{"type", "object"},
            {"anyOf", alternatives},
            {"if", {{"not", {{"required", Json::array({"extends"})}}}}},
            {"then", {{"required", Json::array({"model"})}}}};
}

Json normal_map_schema() {
    return any_of({texture_with({{"strength", number_in(normal_strength_range)},
                                 {"convention", one_name_of(convention_names)}}),
                   link_schema()});
}

std::string document(const char* title, const Json& body, const Json& definitions) {
    Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", title}};
    schema.update(body);
    schema["$defs"] = definitions;
    return schema.dump(2) + "\n";
}

}  // namespace

std::string material_schema(Models models) {
    return document("matprev material", material_body(models),
                    {{"normal", normal_map_schema()}, {"height", height_map_schema()}});
}

std::string scene_schema(Models models) {
    return document("matprev scene", json_schema::of(scene_type()),
                    {{"material", any_of({of_type("string"), material_body(models)})},
                     {"normal", normal_map_schema()},
                     {"height", height_map_schema()}});
}

std::string manifest_schema() {
    const auto names = [](const Json& name, const char* help) {
        return described(any_of({name, {{"type", "array"}, {"items", name}}}), help);
    };
    const Json text = of_type("string"), changes{{"$ref", "#/$defs/changes"}};
    const Json shapes = one_name_of(shape_names);
    const Json properties{
        {"materials", names(text, "Files and folders, relative to this file.")},
        {"shapes", names(any_of({shapes, text}), "Built-in shapes or OBJ files.")},
        {"environments", names(any_of({one_name_of(preset_names()), text}), "Presets or images.")},
        {"settings",
         described({{"type", "object"}, {"additionalProperties", changes}}, "Named variants.")},
        {"set", changes},
        {"description", text},
        {"$schema", text}};
    return document("matprev batch manifest", object_of(properties, "materials"),
                    {{"changes", described(of_type("object"), "Values by their --set paths.")}});
}

}  // namespace matprev
