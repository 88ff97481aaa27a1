#include "spec/override.h"

#include <fmt/format.h>

#include <charconv>

#include "base/lists.h"
#include "spec/scene_spec.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

constexpr size_t max_override_depth = 16;

std::vector<std::string> split_path(std::string_view path) {
    std::vector<std::string> steps(1);
    for (const char c : path.substr(path.starts_with('/') ? 1 : 0)) {
        if (c == '.' || c == '/') {
            steps.emplace_back();
        } else {
            steps.back() += c;
        }
    }
    return steps;
}

/// The child of `parent` that `step` names. An object gains it if it is missing.
Node& descend(Node& parent, const std::string& step, const Node& value) {
    if (parent.is(Kind::array)) {
        size_t index = SIZE_MAX;
        const char* end = step.data() + step.size();
        if (std::from_chars(step.data(), end, index).ptr != end ||
            index >= parent.children.size()) {
            value.fail(fmt::format("{} has no item \"{}\"", parent.describe(), excerpt(step)),
                       "items count from 0");
        }
        return parent.children[index];
    }
    if (!parent.is(Kind::object)) {
        value.fail(fmt::format("{} is {}, which has no \"{}\"", parent.key, parent.describe(),
                               excerpt(step)),
                   fmt::format("set {} as a whole", parent.key));
    }
    if (parent.find(step) != nullptr) return *parent.find(step);
    return parent.set(step, Node::make(Kind::object, value.place));
}

}  // namespace

void apply_override(const Override& change, bool in_studio, Node& scene) {
    std::vector<std::string> steps = split_path(change.path);
    if (in_studio && !is_scene_key(steps[0])) {
        if (steps[0] != "material") steps.insert(steps.begin(), "material");
        steps.insert(steps.begin(), {"objects", "0"});
        // A mesh comes without a material, which the first of its parameters starts.
        if (Node* objects = scene.find("objects");
            steps.size() > 3 && objects != nullptr && objects->children.size() == 1) {
            Node& mesh = objects->children.front();
            if (mesh.is(Kind::object) && mesh.find("material") == nullptr && steps[3] != "extends")
                mesh.set("material", parse_option_value(R"({"model": "lambert"})", mesh.place));
        }
    }
    const auto source = std::make_shared<const Source>(Source{change.option, change.folder});
    Node value = parse_option_value(change.value, {source, 0, {}});
    if (steps.size() > max_override_depth)
        value.fail(fmt::format("the path has more than {} steps", max_override_depth));
    Node* target = &scene;
    for (const std::string& step : steps) target = &descend(*target, step, value);
    value.key = target->key;
    *target = std::move(value);
}

bool is_of_material(const Override& change) {
    const std::vector<std::string> steps = split_path(change.path);
    return !is_scene_key(steps[0]) || (steps[0] == "objects" && steps.size() > 2 &&
                                       contains(std::array{"material", "materials"}, steps[2]));
}

}  // namespace matprev
