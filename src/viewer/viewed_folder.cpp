#include "viewer/viewed_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "image/read.h"
#include "import/importers.h"
#include "viewer/save.h"

namespace matprev {
namespace {

/// The folder may be a home folder, so the search takes the nearest files and then gives up.
std::vector<fs::path> nearest_files(const fs::path& folder) {
    constexpr size_t max_entries = 5000;
    std::vector<fs::path> files;
    size_t seen = 0;
    for (std::deque<fs::path> folders{folder}; !folders.empty(); folders.pop_front()) {
        std::error_code unreadable;
        for (const auto& entry : fs::directory_iterator(folders.front(), unreadable)) {
            if (++seen > max_entries) break;
            if (entry.path().filename().string().starts_with('.')) continue;
            if (entry.is_regular_file(unreadable)) {
                files.push_back(entry.path());
            } else if (!entry.is_symlink(unreadable)) {
                folders.push_back(entry.path());
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

fs::path absolute_normal(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

bool is_shown(FileKind kind) { return kind != FileKind::manifest && kind != FileKind::other; }

}  // namespace

ViewedFolder::ViewedFolder(Request given, const Renderer& renderer)
    : given_(std::move(given)), renderer_(renderer.sibling()) {
    const fs::path& path = given_.file;
    Disk disk;
    const fs::path file = split_name(path, disk).file;
    const bool is_folder = fs::is_directory(file);
    folder_ = is_folder ? absolute_normal(file) : absolute_normal(file).parent_path();

    std::vector<fs::path> ignored;
    for (const Input& input :
         split_into_parts(search_path(path, renderer.models(), BareShaders::include, ignored))) {
        if (input.kind != FileKind::manifest) add(input.file, input.kind);
    }
    // The file's neighbours are there to compare it with.
    const bool has_input = !inputs_.empty();
    for (const fs::path& near : nearest_files(folder_)) {
        const bool is_neighbour =
            !is_folder && has_input && near.parent_path() == folder_ &&
            (extension_of(near) == ".json" || is_imported(near) || is_model(near));
        if (!is_neighbour && !(is_folder && is_model(near))) continue;
        const FileKind kind = is_model(near) ? FileKind::mesh : kind_of(near, renderer.models());
        if (is_shown(kind))
            add((is_folder ? file : file.parent_path()) / near.lexically_relative(folder_), kind);
    }
    if (inputs_.empty()) {
        throw Error(fmt::format(
            "{}: there is nothing to view\n  give a material, a scene, a model or a folder of them",
            path.string()));
    }
}

size_t ViewedFolder::add(const fs::path& file, FileKind kind) {
    const std::string name = absolute_normal(file).lexically_relative(folder_);
    const auto known = std::ranges::find(inputs_, name, &Input::name);
    if (known != inputs_.end()) return size_t(known - inputs_.begin());
    inputs_.push_back({name, file, kind});
    return inputs_.size() - 1;
}

std::string ViewedFolder::listing() {
    using Json = nlohmann::json;
    Json json;
    for (const char* list : {"inputs", "images", "environments", "meshes"})
        json[list] = Json::array();
    for (const fs::path& file : nearest_files(folder_)) {
        const Json entry{file.lexically_relative(folder_).string(), file.string()};
        if (is_image_name(file)) json["images"].push_back(entry);
        if (contains(std::array{".hdr", ".exr"}, extension_of(file)))
            json["environments"].push_back(entry);
        if (is_model(file)) json["meshes"].push_back(entry);
    }
    const std::scoped_lock lock(mutex_);
    for (const Input& input : inputs_)
        json["inputs"].push_back(
            input.name == "." ? absolute_normal(input.file / "").parent_path().filename().string()
                              : input.name);
    return dump(json);
}

std::shared_ptr<const ViewedFolder::Unedited> ViewedFolder::unedited(size_t input) {
    const std::scoped_lock lock(mutex_);
    if (input >= inputs_.size()) throw Error("there is no such input");
    std::shared_ptr<const Unedited>& known = unedited_[input];
    if (known && !known->dependencies.has_changed()) return known;

    const Input& chosen = inputs_[input];
    Unedited fresh{given_, chosen.kind, version_of_input(chosen.file), Disk(), {}};
    fresh.request.file = chosen.file;
    if (chosen.kind != FileKind::material && chosen.file != given_.file)
        fresh.request.stage.shape = fresh.request.stage.mesh = {};
    Renderer renderer = renderer_.sibling();
    try {
        renderer.load(fresh.request);
        fresh.document = renderer.document();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `load` meets the fault again.
    }
    fresh.dependencies = renderer.dependencies();
    return known = std::make_shared<const Unedited>(std::move(fresh));
}

ViewedFolder::Loaded ViewedFolder::load(Renderer& renderer, const PageState& state) {
    const auto saved = unedited(state.input);
    renderer.restrict_reads(
        [folder = folder_, used = saved->dependencies.files()](const fs::path& file) {
            std::error_code missing;
            const auto is_equivalent = [&](const fs::path& one) {
                return fs::equivalent(one, file, missing);
            };
            return contains(used, file) || is_within(file, folder) ||
                   std::ranges::any_of(used, is_equivalent);
        });
    const bool takes_shape = saved->kind == FileKind::material;
    PageState fitting = state;
    if (!takes_shape) fitting.shape.clear();
    renderer.load(with_changes(saved->request, fitting));
    return {saved->version, takes_shape};
}

ViewedFolder::Saved ViewedFolder::save(const PageState& state) {
    Renderer renderer = renderer_.sibling();
    load(renderer, state);
    const auto saved = unedited(state.input);

    const std::scoped_lock lock(mutex_);
    const fs::path file = save_edits(saved->request.file, saved->document, state);
    // Options of the command line would hide the values that were just saved.
    for (const Edit& edit : state.edits) {
        std::erase_if(given_.overrides, [&](const Override& change) {
            const Words steps = split_path(change.path);
            return steps == edit.steps() || (saved->document.in_studio && steps == edit.key);
        });
    }
    unedited_.clear();
    return {add(file, saved->kind), version_of_input(file)};
}

void ViewedFolder::require_within(const fs::path& file) const {
    if (!is_within(file, folder_))
        throw Error(
            fmt::format("{}: this file is outside the folder that may be read", file.string()));
}

}  // namespace matprev
