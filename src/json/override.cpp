#include "json/override.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace matprev {
namespace {

using Kind = Node::Kind;

constexpr size_t max_override_depth = 16;

/// Null if `parent` has no member or item of that name.
const Node* child_of(const Node& parent, const std::string& step) {
    if (!parent.is(Kind::array)) return parent.find(step);
    size_t index = SIZE_MAX;
    const char* end = step.data() + step.size();
    const bool valid = std::from_chars(step.data(), end, index).ptr == end;
    return valid && index < parent.children.size() ? &parent.children[index] : nullptr;
}

/// The child of `parent` that `step` names. An object gains it if it is missing.
Node& descend(Node& parent, const std::string& step, const Node& value) {
    if (const Node* child = child_of(parent, step)) return const_cast<Node&>(*child);
    if (parent.is(Kind::array)) {
        value.fail(fmt::format("{} has no item \"{}\"", parent.describe(), excerpt(step)),
                   "items count from 0");
    }
    if (!parent.is(Kind::object)) {
        value.fail(fmt::format("{} is {}, which has no \"{}\"", parent.key, parent.describe(),
                               excerpt(step)),
                   fmt::format("set {} as a whole", parent.key));
    }
    return parent.set(step, Node::make(Kind::object, value.place));
}

void remove_key(Node& root, std::span<const std::string> steps) {
    auto* parent = const_cast<Node*>(find_at(root, steps.first(steps.size() - 1)));
    if (parent != nullptr && parent->is(Kind::object))
        std::erase_if(parent->children,
                      [&](const Node& child) { return child.key == steps.back(); });
}

}  // namespace

Words split_path(std::string_view path) {
    const bool is_pointer = path.starts_with('/');
    Words steps(1);
    for (size_t i = is_pointer ? 1 : 0; i < path.size(); ++i) {
        const std::string_view pair = path.substr(i, 2);
        if (path[i] == '/' || (path[i] == '.' && !is_pointer)) {
            steps.emplace_back();
        } else if (is_pointer && (pair == "~0" || pair == "~1")) {
            steps.back() += path[++i] == '0' ? '~' : '/';
        } else {
            steps.back() += path[i];
        }
    }
    return steps;
}

std::string to_pointer(const Words& steps) {
    std::string pointer;
    for (const std::string& step : steps)
        pointer += '/' + replace_all(replace_all(step, '~', "~0"), '/', "~1");
    return pointer;
}

const Node* find_at(const Node& root, std::span<const std::string> steps) {
    const Node* node = &root;
    for (const std::string& step : steps) {
        if (node != nullptr) node = child_of(*node, step);
    }
    return node;
}

void set_at(Node& root, const Words& steps, Node value) {
    if (steps.size() > max_override_depth)
        value.fail(fmt::format("the path has more than {} steps", max_override_depth));
    if (value.is(Kind::null)) {
        remove_key(root, steps);
        return;
    }
    Node* target = &root;
    for (const std::string& step : steps) target = &descend(*target, step, value);
    value.key = target->key;
    *target = std::move(value);
}

Node value_of(const Override& change) {
    const auto source = std::make_shared<const Source>(
        Source{.name = change.option, .folder = change.folder, .is_override = true});
    return parse_option_value(change.value, {source, 0, {}});
}

}  // namespace matprev
