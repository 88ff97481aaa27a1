#include "json/table.h"

namespace matprev::takes {

using Kind = ValueType::Kind;

Reader<double> number(Range range) {
    return {{Kind::number, range},
            [](const Node& node, const ValueType& type) { return to_number(node, type.range); }};
}

Reader<int64_t> integer(Range range) {
    return {{Kind::integer, range},
            [](const Node& node, const ValueType& type) { return to_integer(node, type.range); }};
}

Reader<bool> flag() {
    return {{Kind::flag},
            [](const Node& node, const ValueType& /*type*/) { return to_flag(node); }};
}

Reader<std::string> text() {
    return {{Kind::text},
            [](const Node& node, const ValueType& /*type*/) { return to_text(node); }};
}

Reader<size_t> choice(Names choices) {
    return {{Kind::choice, {}, choices},
            [](const Node& node, const ValueType& type) { return to_choice(node, type.choices); }};
}

Reader<Float2> pair(Range range) {
    return {{Kind::pair, range},
            [](const Node& node, const ValueType& type) { return to_pair(node, type.range); }};
}

Reader<Double3> triple() {
    return {{Kind::triple, any_number},
            [](const Node& node, const ValueType& type) { return to_triple(node, type.range); }};
}

Reader<Rgb> color(Range range) {
    return {{Kind::color, range},
            [](const Node& node, const ValueType& type) { return to_color(node, type.range); }};
}

ValueType object(std::vector<KeyInfo> keys, std::string_view schema) {
    return {.kind = Kind::object, .keys = std::move(keys), .schema = schema};
}

ValueType list(const ValueType& item, size_t max_size) {
    return {.kind = Kind::list, .range = {0, double(max_size)}, .parts = {item}};
}

ValueType any_of(std::vector<ValueType> alternatives) {
    return {.kind = Kind::any_of, .parts = std::move(alternatives)};
}

ValueType other(std::string_view schema) { return {.schema = schema}; }

}  // namespace matprev::takes
