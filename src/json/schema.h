#pragma once

#include <nlohmann/json.hpp>

#include "json/table.h"

// Pieces of JSON Schema, draft 2020-12.
namespace matprev::json_schema {

using Json = nlohmann::ordered_json;

Json of(const ValueType& type);
Json any_of(const std::vector<Json>& schemas);
Json described(Json schema, std::string_view help);
/// With no keys but `properties`.
Json object_of(const Json& properties, const char* required);

}  // namespace matprev::json_schema
