#include "viewer/page_state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/lists.h"
#include "base/process.h"
#include "json/print.h"

namespace matprev {
namespace {

/// None of these names a file.
constexpr std::array<std::string_view, 12> look_paths{
    "camera.azimuth", "camera.elevation",   "camera.position", "camera.zoom",
    "light_rotation", "render.view",        "render.exposure", "render.shading",
    "render.shadows", "render.color_space", "render.width",    "render.height"};

std::vector<Override> to_look(const Node& object) {
    std::vector<Override> look;
    for (const Node& member : object.children) {
        if (!contains(look_paths, member.key)) member.fail("the page cannot set this");
        look.push_back({member.key, member.key, to_json_line(member)});
    }
    return look;
}

std::vector<Edit> to_edits(const Node& object) {
    std::vector<Edit> edits;
    for (const Node& member : object.children) {
        const Words steps = split_path(member.key);
        const bool is_named = steps.size() > 2 && steps[2] == "materials";
        const std::ptrdiff_t depth = is_named ? 4 : 3;
        if (std::ssize(steps) <= depth || steps[0] != "objects" ||
            (!is_named && steps[2] != "material"))
            member.fail("this is not a key of a material");
        edits.push_back(
            {{steps.begin(), steps.begin() + depth}, {steps.begin() + depth, steps.end()}, member});
    }
    return edits;
}

/// Text needs no quotes of its own, unless it would then be read as something else.
std::string short_value(const Override& change) {
    const Node value = value_of(change);
    const bool is_word = value.is(Node::Kind::text) && value.text.find_first_of("[{") != 0 &&
                         parse_option_value(value.text, value.place).text == value.text &&
                         !value.text.empty();
    return is_word ? value.text : change.value;
}

/// As a person would type it, where that means the same.
std::string short_path(const std::string& path, bool in_studio) {
    Words steps = split_path(path);
    const auto needs_pointer = [](const std::string& step) {
        return step.find_first_of("./") != std::string::npos;
    };
    if (std::ranges::any_of(steps, needs_pointer)) return path;
    if (in_studio && path.starts_with("/objects/0/material/") && !is_scene_key(steps[3]))
        steps.erase(steps.begin(), steps.begin() + 3);
    return fmt::format("{}", fmt::join(steps, "."));
}

}  // namespace

Words Edit::steps() const {
    Words all = material;
    append(all, key);
    return all;
}

PageState parse_page_state(const std::string& json) {
    const Node root = parse_json(json, Place::named("the page"));
    PageState state;
    Problems problems;
    Fields fields(root, problems);
    fields.read("input", state.input, to_integer, Range{0, UINT32_MAX});
    fields.read("shape", state.shape, to_text);
    fields.read("environment", state.environment, to_text);
    fields.read("look", state.look, to_look);
    fields.read("edits", state.edits, to_edits);
    fields.read("version", state.version, to_text);
    fields.reject_others("a page's state");
    problems.throw_if_any();
    return state;
}

Request with_changes(Request plain, const PageState& state) {
    Stage& stage = plain.stage;
    if (!state.shape.empty()) {
        stage.shape = stage.mesh = {};
        (fs::path(state.shape).has_extension() ? stage.mesh : stage.shape) = state.shape;
    }
    if (!state.environment.empty()) stage.environment = state.environment;
    for (const Edit& edit : state.edits)
        plain.overrides.push_back(
            {"your change", to_pointer(edit.steps()), to_json_line(edit.value)});
    append(plain.overrides, state.look);
    return plain;
}

std::string render_command(const Request& request, bool in_studio) {
    const bool looks_like_option = request.file.string().starts_with('-');
    Words words{"matprev", "render", looks_like_option ? "." / request.file : request.file};
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty()) append(words, Words{option, value});
    };
    add("--shape", request.stage.shape);
    add("--mesh", request.stage.mesh);
    add("--env", request.stage.environment);
    for (const Override& change : request.overrides)
        add("--set", fmt::format("{}={}", short_path(change.path, in_studio), short_value(change)));
    add("-o", "render.png");
    std::ranges::transform(words, words.begin(), shell_word);
    return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace matprev
