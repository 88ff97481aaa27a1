#include "viewer/save.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/lists.h"
#include "json/edit.h"
#include "json/print.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

bool is_json(const fs::path& input) { return extension_of(input) == ".json"; }

/// A folder of maps may be given as "." or with a slash at its end.
fs::path with_file_name(const fs::path& input) {
    return fs::is_directory(input) ? fs::canonical(input) : input;
}

Node extending(const Node& reference) {
    Node object = Node::make(Kind::object, reference.place);
    object.set("extends", reference);
    return object;
}

Node with_relative_texture(Node value, const fs::path& folder) {
    if (Node* texture = value.find("texture"))
        texture->text = fs::path(texture->text).lexically_proximate(folder);
    return value;
}

/// `place` leads to the material in `text`.
void write_edit(std::string& text, const fs::path& file, Words place, const Edit& edit) {
    const Node root = parse_json(text, Place::named(file));
    const Node* material = find_at(root, place);
    if (material == nullptr) root.fail("the material that you changed is not written in this file");
    // The material's own file may serve other scenes too.
    if (material->is(Kind::text)) {
        const Node object = extending(*material);
        edit_json(text, place, &object);
    }
    const bool extends = material->is(Kind::text) || material->find("extends") != nullptr;
    // A new "properties" would replace all those of the base, where a path replaces one.
    const std::string path = fmt::format("{}", fmt::join(edit.key, "."));
    const bool as_path =
        extends && (material->find(edit.key[0]) == nullptr || material->find(path) != nullptr);
    append(place, as_path ? Words{path} : edit.key);

    const Node value =
        with_relative_texture(edit.value, fs::absolute(file).lexically_normal().parent_path());
    edit_json(text, place, value.is(Kind::null) && !extends ? nullptr : &value);
}

/// A link stays a link, and the file keeps its permissions.
void replace_file(const fs::path& file, const std::string& text) {
    const fs::path real = fs::canonical(file);
    if (access(real.c_str(), W_OK) != 0)
        throw Error(fmt::format("{} is read-only\n  nothing was saved", file.string()));
    const fs::perms permissions = fs::status(real).permissions();
    write_atomically(real, text);
    std::error_code unsupported;
    fs::permissions(real, permissions, unsupported);
}

}  // namespace

std::string version_of_input(const fs::path& input) {
    return is_json(input) ? checksum(input) : std::string();
}

fs::path save_target(const fs::path& input) {
    if (is_json(input)) return input;
    const fs::path source = with_file_name(input);
    const std::string name = source.filename();
    const size_t mark = name.rfind('#');
    const std::string stem =
        mark == std::string::npos ? source.stem().string() : name.substr(mark + 1);
    fs::path target = source.parent_path() / (stem + ".json");
    for (int number = 2; fs::exists(fs::symlink_status(target)); ++number)
        target.replace_filename(fmt::format("{}-{}.json", stem, number));
    return target;
}

fs::path save_edits(const fs::path& input, const Document& unedited, const PageState& state) {
    fs::path target = save_target(input);
    std::string text;
    if (is_json(input)) {
        text = read_bytes(input);
        if (checksum_of(text) != state.version) {
            throw Error(fmt::format(
                "{} changed on disk while you were editing\n  nothing was saved", input.string()));
        }
    } else {
        text =
            to_json(extending(Node::make(Kind::text, {}, with_file_name(input).filename()))) + '\n';
    }
    for (const Edit& edit : state.edits) {
        if (!edit.value.is(Kind::null) || find_at(unedited.root, edit.steps()) != nullptr)
            write_edit(text, target, unedited.in_studio ? Words() : edit.material, edit);
    }
    parse_json(text, Place::named(target));
    if (is_json(input)) {
        replace_file(target, text);
    } else {
        write_atomically(target, text);
    }
    return target;
}

}  // namespace matprev
