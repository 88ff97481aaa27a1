#include "json/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace matprev {
namespace {

constexpr size_t max_width = 72;

std::string in_quotes(const std::string& text) { return dump(nlohmann::json(text)); }

std::string print(const Node& node, size_t indent, size_t width) {
    if (node.is(Node::Kind::text)) return in_quotes(node.text);
    const bool object = node.is(Node::Kind::object);
    if (!object && !node.is(Node::Kind::array)) return node.describe();

    std::vector<std::string> items;
    for (const Node& child : node.children) {
        const std::string value = print(child, indent + 2, width);
        items.push_back(object ? fmt::format("{}: {}", in_quotes(child.key), value) : value);
    }
    const char open = object ? '{' : '[', close = object ? '}' : ']';
    std::string line = fmt::format("{}{}{}", open, fmt::join(items, ", "), close);
    if (indent > 0 && line.size() <= width) return line;
    const std::string margin = fmt::format("\n{:{}}", "", indent);
    return fmt::format("{0}{1}  {2}{1}{3}", open, margin,
                       fmt::join(items, fmt::format(",{}  ", margin)), close);
}

}  // namespace

std::string to_json(const Node& node) { return print(node, 0, max_width); }

std::string to_json_line(const Node& node) { return print(node, 1, SIZE_MAX); }

}  // namespace matprev
