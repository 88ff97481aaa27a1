#include "inputs/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.h"
#include "image/read.h"
#include "import/importers.h"
#include "import/materialx/materialx.h"
#include "import/texture_set/texture_set.h"
#include "spec/material.h"

namespace matprev {
namespace {

using Kind = Node::Kind;
using Group = std::vector<Input*>;

bool is_json(const fs::path& file) { return extension_of(file) == ".json"; }

FileKind kind_of_json(const Node& root, Models models) {
    const auto has = [&](std::string_view key, Kind kind) {
        return root.find(key) != nullptr && root.find(key)->is(kind);
    };
    if (has("objects", Kind::array)) return FileKind::scene;
    if ((root.find("model") != nullptr && !has("model", Kind::object)) ||
        has("extends", Kind::text))
        return FileKind::material;
    if (root.find("materials") != nullptr) return FileKind::manifest;
    // A material in which "model" is misspelt.
    const auto names_model = [names = model_names(models)](const Node& member) {
        return !closest(member.key, {"model"}).empty() && contains(names, member.text);
    };
    return std::ranges::any_of(root.children, names_model) ? FileKind::material : FileKind::other;
}

std::string name_of(fs::path file) {
    // "...json" must not become "..".
    if (file.stem().string().find_first_not_of('.') != std::string::npos) file.replace_extension();
    return file;
}

fs::path folder_of(const Input& input) {
    return fs::absolute(input.file).lexically_normal().parent_path();
}

std::vector<Group> namesakes(std::vector<Input>& inputs) {
    std::map<std::tuple<size_t, std::string, std::string>, Group> by_name;
    for (Input& input : inputs) by_name[{input.source, input.name, input.part}].push_back(&input);
    std::vector<Group> groups;
    for (auto& [name, group] : by_name) {
        if (group.size() > 1) groups.push_back(std::move(group));
    }
    return groups;
}

/// a/jade.json and b/jade.json become a/jade and b/jade.
void prefix_folders(const Group& group) {
    fs::path common = folder_of(*group.front());
    const auto within = [&](const Input* input) {
        return *folder_of(*input).lexically_relative(common).begin() != "..";
    };
    if (std::ranges::all_of(group, [&](const Input* one) { return folder_of(*one) == common; }))
        return;
    while (!std::ranges::all_of(group, within)) common = common.parent_path();
    for (Input* input : group)
        input->name =
            name_of((folder_of(*input) / input->file.filename()).lexically_relative(common));
}

/// toon.json, toon.mat and toon.shader become toon, toon-mat and toon-shader.
void append_extensions(const Group& group) {
    for (Input* input : group) {
        if (const std::string extension = input->file.extension();
            !extension.empty() && extension != ".json")
            input->name = fmt::format("{}-{}", input->name, extension.substr(1));
    }
}

/// Whether `path` is a link to one of the `depth` + 1 folders that the search came through.
bool leads_back(const fs::path& path, int depth) {
    fs::path above = path;
    for (int level = 0; level <= depth; ++level) {
        above = above.parent_path();
        if (std::error_code dangling; fs::equivalent(path, above, dangling)) return true;
    }
    return false;
}

Words parts_of(const fs::path& path) {
    Disk disk;
    if (fs::is_directory(path)) return texture_set_names(path, disk);
    Words names;
    // A broken document stays one input, which fails when it is loaded.
    if (extension_of(path) == ".mtlx")
        Problems().attempt([&] { names = list_materialx(path, disk); });
    return names;
}

/// The texture sets under `root`, apart from the maps that lie with one of the `others`.
std::vector<Input> find_texture_sets(const fs::path& root, const std::vector<Input>& others) {
    std::set<fs::path> folders, taken;
    for (const fs::path& image : find_files(root, is_image_name)) {
        const fs::path folder = image.parent_path();
        folders.insert(lowercase(folder.filename().string()) == "textures" ? folder.parent_path()
                                                                           : folder);
    }
    for (const Input& other : others)
        taken.insert(other.file.lexically_relative(root).parent_path());
    std::vector<Input> sets;
    for (const fs::path& folder : folders) {
        const fs::path whole = folder.empty() ? root : root / folder;
        if (taken.contains(folder) || parts_of(whole).empty()) continue;
        sets.push_back(
            {folder.empty() ? fs::canonical(root).filename() : folder, whole, FileKind::material});
    }
    return sets;
}

}  // namespace

std::string as_folder_name(std::string text) {
    const auto unsafe = [](unsigned char c) {
        return c < ' ' || std::string_view(R"(/\:*?"<>|)").find(char(c)) != std::string::npos;
    };
    std::ranges::replace_if(text, unsafe, '_');
    if (text.empty() || text.starts_with('.')) text.insert(text.begin(), '_');
    return text;
}

std::vector<fs::path> find_files(const fs::path& folder, bool (*wanted)(const fs::path&)) {
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(
             folder, fs::directory_options::follow_directory_symlink);
         entry != end(entry); ++entry) {
        const fs::path& path = entry->path();
        if (path.filename().string().starts_with('.') || fs::is_directory(path / report_images) ||
            (entry->is_symlink() && leads_back(path, entry.depth()))) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory() && wanted(path)) {
            files.push_back(path.lexically_relative(folder));
        }
    }
    std::ranges::sort(files);
    return files;
}

FileKind kind_of(const fs::path& file, Models models) {
    if (is_model(file)) return FileKind::mesh;
    if (is_imported(file)) return FileKind::material;
    constexpr size_t max_megabytes = 16;
    Disk disk;
    try {
        return kind_of_json(load_json(file, disk, max_megabytes), models);
    } catch (const Error&) {
        std::error_code unreadable;
        const bool huge = fs::file_size(file, unreadable) > max_megabytes << 20 && !unreadable;
        return huge || !is_json(file) ? FileKind::other : FileKind::material;
    }
}

std::vector<Input> search_path(const fs::path& path, Models models, BareShaders bare_shaders,
                               std::vector<fs::path>& ignored) {
    Disk disk;
    const auto [whole, part] = split_name(path, disk);
    if (!fs::is_directory(whole)) {
        require_file(whole);
        const FileKind kind = kind_of(whole, models);
        if (kind == FileKind::other && !is_json(whole)) return {};
        return {{name_of(whole.filename()), whole, kind, part}};
    }
    if (!part.empty()) return {{fs::canonical(whole).filename(), whole, FileKind::material, part}};

    std::vector<Input> inputs, meshes;
    const auto is_candidate = [](const fs::path& one) {
        return is_json(one) || is_imported(one) || is_model(one);
    };
    for (const fs::path& file : find_files(path, is_candidate)) {
        if (bare_shaders == BareShaders::skip && extension_of(file) == ".shader") continue;
        const FileKind kind = kind_of(path / file, models);
        if (kind == FileKind::manifest || kind == FileKind::other) {
            ignored.push_back(path / file);
        } else {
            (kind == FileKind::mesh ? meshes : inputs)
                .push_back({name_of(file), path / file, kind});
        }
    }
    const auto is_download = [](const Input& input) { return extension_of(input.file) == ".mtlx"; };
    if (std::ranges::all_of(inputs, is_download)) {
        append(inputs, meshes);
        append(inputs, find_texture_sets(path, inputs));
    } else {
        for (const Input& mesh : meshes) ignored.push_back(mesh.file);
    }
    return inputs;
}

std::vector<Input> split_into_parts(std::vector<Input> inputs) {
    std::vector<Input> split;
    for (Input& input : inputs) {
        const Words parts = input.part.empty() ? parts_of(input.file) : Words{input.part};
        if (input.part.empty() && parts.size() < 2) {
            split.push_back(std::move(input));
            continue;
        }
        for (const std::string& part : parts) {
            split.push_back({input.name + '/' + as_folder_name(part),
                             input.file.string() + '#' + part, input.kind, part, input.source});
        }
    }
    return split;
}

void settle_names(std::vector<Input>& inputs) {
    std::set<std::tuple<size_t, std::string, std::string>> seen;
    std::erase_if(inputs, [&](const Input& input) {
        return !seen.emplace(input.source, folder_of(input) / input.file.filename(), input.part)
                    .second;
    });
    std::ranges::for_each(namesakes(inputs), prefix_folders);
    std::ranges::for_each(namesakes(inputs), append_extensions);
    for (Input& input : inputs) {
        // A folder must not take the name of the gallery or of a sheet.
        if (input.name == "index.html" ||
            (input.name.starts_with("contact-sheet") && input.name.ends_with(".png")))
            std::ranges::replace(input.name, '.', '-');
    }
    std::ranges::stable_sort(inputs, {}, &Input::name);
}

}  // namespace matprev
