#include "inputs/manifest.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "json/print.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

constexpr size_t max_list_size = 100000;

const std::vector<Node>& members_of(const Node& node, std::string_view example) {
    if (!node.is(Kind::object)) {
        node.fail(fmt::format("found {}", node.describe()),
                  fmt::format("expected an object, such as {}", example));
    }
    return node.children;
}

std::vector<Override> to_overrides(const Node& node) {
    std::vector<Override> overrides;
    const auto add = [&](const std::string& path, const Node& value) {
        overrides.push_back(
            {value.place.describe(), path, to_json(value), value.place.source->folder});
    };
    for (const Node& member : members_of(node, R"({"render.samples": 64})")) {
        // Setting a section as a whole would drop what the input has in it.
        constexpr std::array sections{"render", "camera", "turntable", "properties"};
        if (member.is(Kind::object) && contains(sections, member.key)) {
            for (const Node& inner : member.children)
                add(fmt::format("{}.{}", member.key, inner.key), inner);
        } else {
            add(member.key, member);
        }
    }
    return overrides;
}

fs::path to_existing_path(const Node& node) {
    Disk disk;
    fs::path path = to_path(node, disk);
    if (!fs::exists(path)) node.fail(fmt::format("{} does not exist", path.string()));
    return path;
}

bool names_file(const Node& node) { return fs::path(to_text(node)).has_extension(); }

Variant to_shape(const Node& node) {
    if (names_file(node))
        return {to_existing_path(node).stem(), {"", to_existing_path(node), ""}, {}};
    to_choice(node, shape_names);
    return {node.text, {node.text, "", ""}, {}};
}

Variant to_environment(const Node& node) {
    if (names_file(node))
        return {to_existing_path(node).stem(), {"", "", to_existing_path(node)}, {}};
    to_choice(node, preset_names());
    return {node.text, {"", "", node.text}, {}};
}

}  // namespace

Manifest read_manifest(const fs::path& file) {
    Disk disk;
    const Node root = load_json(file, disk);
    Manifest manifest;
    Problems problems;
    Fields fields(root, problems);
    const auto read_list = [&](std::string_view key, auto& target, auto convert) {
        fields.with(key, [&](const Node& node) {
            const auto items =
                node.is(Kind::text) ? std::span(&node, 1) : to_list(node, max_list_size);
            for (const Node& item : items)
                problems.attempt([&] { target.push_back(convert(item)); });
        });
    };
    read_list("materials", manifest.materials, to_existing_path);
    read_list("shapes", manifest.shapes, to_shape);
    read_list("environments", manifest.environments, to_environment);
    fields.with("settings", [&](const Node& node) {
        for (const Node& named : members_of(node, R"({"engine": {"render.shading": "forward"}})"))
            problems.attempt(
                [&] { manifest.settings.push_back({named.key, {}, to_overrides(named)}); });
    });
    fields.with("set", [&](const Node& node) { manifest.overrides = to_overrides(node); });
    for (const std::string_view key : {"description", "$schema"}) fields.with(key, to_text);
    fields.reject_others("a manifest");
    problems.throw_if_any();
    return manifest;
}

}  // namespace matprev
