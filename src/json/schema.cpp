#include "json/schema.h"

#include <algorithm>

namespace matprev::json_schema {
namespace {

using Kind = ValueType::Kind;

Json number_in(Range range) {
    return {{"type", "number"}, {"minimum", range.low}, {"maximum", range.high}};
}

Json numbers_in(Range range, int count) {
    return {
        {"type", "array"}, {"items", number_in(range)}, {"minItems", count}, {"maxItems", count}};
}

Json number_or_list(Range range, int count) {
    return any_of({number_in(range), numbers_in(range, count)});
}

Json color_in(Range range) {
    const Json hex{{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}};
    const Json srgb =
        object_of({{"srgb", number_or_list({0, encode_srgb(range.high)}, 3)}}, "srgb");
    return any_of({number_or_list(range, 3), hex, srgb});
}

Json default_of(const ValueType& type, double value) {
    switch (type.kind) {
        case Kind::flag: return value != 0;
        case Kind::choice: return type.choices[size_t(value)];
        case Kind::integer: return int64_t(value);
        default: return value;
    }
}

Json object_with(const ValueType& type) {
    Json properties = Json::object();
    for (const KeyInfo& key : type.keys) {
        Json& property = properties[std::string(key.name)] = described(of(*key.type), key.help);
        // A default that the key does not take stands for a choice that is made later.
        const bool is_bounded = key.type->kind == Kind::number || key.type->kind == Kind::integer;
        if (key.fallback && (!is_bounded || *key.fallback >= key.type->range.low))
            property["default"] = default_of(*key.type, *key.fallback);
    }
    Json object{{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
    object.update(Json::parse(type.schema));
    return object;
}

}  // namespace

Json of(const ValueType& type) {
    const auto [low, high] = type.range;
    switch (type.kind) {
        case Kind::number: return number_in(type.range);
        case Kind::integer:
            return {{"type", "integer"}, {"minimum", int64_t(low)}, {"maximum", int64_t(high)}};
        case Kind::flag: return {{"type", "boolean"}};
        case Kind::text: return {{"type", "string"}};
        case Kind::choice: return {{"enum", Words(type.choices.begin(), type.choices.end())}};
        case Kind::pair: return number_or_list(type.range, 2);
        case Kind::triple: return numbers_in(type.range, 3);
        case Kind::color: return color_in(type.range);
        case Kind::object: return object_with(type);
        case Kind::list:
            return {{"type", "array"}, {"maxItems", size_t(high)}, {"items", of(type.parts.at(0))}};
        case Kind::any_of: {
            std::vector<Json> alternatives(type.parts.size());
            std::ranges::transform(type.parts, alternatives.begin(), of);
            return any_of(alternatives);
        }
        default: return Json::parse(type.schema);
    }
}

Json any_of(const std::vector<Json>& schemas) { return {{"anyOf", schemas}}; }

Json described(Json schema, std::string_view help) {
    schema["description"] = help;
    return schema;
}

Json object_of(const Json& properties, const char* required) {
    return {{"type", "object"},
            {"properties", properties},
            {"required", Json::array({required})},
            {"additionalProperties", false}};
}

}  // namespace matprev::json_schema
