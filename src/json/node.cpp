#include "json/node.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/diagnostics.h"

namespace matprev {

Place Place::named(const std::string& name) {
    return {std::make_shared<const Source>(Source{name, {}}), 0, {}};
}

std::string Place::describe() const {
    return fmt::format("{}{}{}{}", source->name, line > 0 ? fmt::format(":{}", line) : "",
                       pointer.empty() ? "" : ": ", pointer);
}

Node Node::make(Kind kind, Place place, std::string text) {
    Node node;
    node.kind = kind;
    node.place = std::move(place);
    node.text = std::move(text);
    return node;
}

const Node* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &Node::key);
    return is(Kind::object) && found != children.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

Node& Node::set(std::string_view name, Node value) {
    value.key = name;
    Node* existing = find(name);
    return existing != nullptr ? *existing = std::move(value)
                               : children.emplace_back(std::move(value));
}

std::string Node::describe() const {
    switch (kind) {
        case Kind::flag: return number != 0 ? "true" : "false";
        case Kind::number: return fmt::format("{}", number);
        case Kind::text: return fmt::format("\"{}\"", excerpt(text));
        case Kind::array: return fmt::format("a list of {}", children.size());
        case Kind::object: return "an object";
        default: return "null";
    }
}

void Node::fail(std::string_view problem, std::string_view advice) const {
    throw Error(
        fmt::format("{}: {}{}{}", place.describe(), problem, advice.empty() ? "" : "\n  ", advice));
}

}  // namespace matprev
