#include "import/unity/project.h"

#include <fmt/format.h>

#include <fstream>

#include "import/hlsl/shaderlab.h"
#include "import/hlsl/source.h"
#include "import/unity/serialized.h"

namespace matprev {
namespace {

/// Outside a project or package, the search must not wander through a whole disk.
constexpr size_t max_loose_entries = 20000;

/// From the file's own folder up.
std::vector<fs::path> folders_above(const fs::path& file) {
    std::vector<fs::path> folders;
    for (fs::path path = fs::absolute(file).lexically_normal(); path.has_relative_path();)
        folders.push_back(path = path.parent_path());
    return folders;
}

std::optional<fs::path> project_around(const fs::path& file, Disk& disk) {
    std::optional<fs::path> outermost;
    for (const fs::path& folder : folders_above(file)) {
        const fs::path name = folder.filename(), project = folder.parent_path();
        if ((name == "Assets" || name == "Packages" || name == "Library") &&
            disk.is_folder(project / "Assets")) {
            outermost = project;
            if (disk.is_folder(project / "ProjectSettings")) break;
        }
    }
    return outermost;
}

/// Its .meta file tells a Unity package's manifest from npm's.
std::optional<fs::path> package_around(const fs::path& file, Disk& disk) {
    for (const fs::path& folder : folders_above(file)) {
        if (disk.exists(folder / "package.json.meta")) return folder;
    }
    return {};
}

/// The query for the whole tree covers this read.
std::string start_of(const fs::path& file, size_t size) {
    std::ifstream stream(file);
    std::string start(size, '\0');
    stream.read(start.data(), std::streamsize(size));
    start.resize(size_t(stream.gcount()));
    return start;
}

std::string guid_in(const fs::path& meta) {
    const std::string start = start_of(meta, 256);
    const size_t found = start.find("guid: ");
    return found != std::string::npos ? lowercase(start.substr(found + 6, 32)) : "";
}

std::string name_in(const fs::path& shader) {
    return shader_name_in(clean_shader_source(start_of(shader, 16384)));
}

/// A kind of file, and what others know one by.
struct Lookup {
    const char* extension;
    std::string (*key_of)(const fs::path& file);
};

/// The files of one kind under a folder, by their keys.
struct Index {
    size_t bytes() const { return 256 * files.size(); }

    std::map<std::string, fs::path> files;
};

std::optional<fs::path> find_near(const fs::path& near, const Lookup& lookup,
                                  const std::string& key, const LoadContext& context) {
    std::vector<fs::path> places;
    if (const auto project = project_around(near, context.disk))
        places = {*project / "Assets", *project / "Packages", *project / "Library/PackageCache"};
    if (const auto package = package_around(near, context.disk)) places.push_back(*package);
    const size_t limit = places.empty() ? max_loose_entries : SIZE_MAX;
    if (places.empty()) {
        const fs::path folder = folders_above(near).at(0);
        places = {folder, folder.parent_path()};
        // Folders that were copied out of a project have .meta files too.
        while (places.back().has_relative_path() &&
               context.disk.exists(places.back().string() + ".meta"))
            places.push_back(places.back().parent_path());
    }
    for (const fs::path& place : places) {
        const auto index = context.cache.get(
            fmt::format("index {} {} {}", lookup.extension, limit, place.string()), context.disk,
            [&](Disk& disk) {
                Index made;
                // Of two copies, the same one wins on every file system.
                for (const fs::path& file : disk.list_tree(place, lookup.extension, limit))
                    made.files.emplace(lookup.key_of(file), file);
                return made;
            });
        if (const auto found = index->files.find(key); found != index->files.end())
            return near.is_absolute() ? found->second : fs::proximate(found->second);
    }
    return {};
}

struct PlayerSettings {
    static size_t bytes() { return sizeof(PlayerSettings); }

    ColorSpace color_space = ColorSpace::linear;
};

}  // namespace

std::optional<fs::path> find_asset(const std::string& guid, const fs::path& near,
                                   const LoadContext& context) {
    auto file = find_near(near, {".meta", guid_in}, guid, context);
    if (file) file->replace_extension();
    return file;
}

std::optional<fs::path> find_shader_named(const std::string& name, const fs::path& near,
                                          const LoadContext& context) {
    return find_near(near, {".shader", name_in}, name, context);
}

std::optional<fs::path> find_in_package(const std::string& written, const fs::path& near,
                                        Disk& disk) {
    constexpr std::string_view prefix = "Packages/";
    const size_t slash = written.find('/', prefix.size());
    if (!written.starts_with(prefix) || slash == std::string::npos) return {};
    std::vector<fs::path> packages;
    if (const auto own = package_around(near, disk)) packages.push_back(*own);
    if (const auto project = project_around(near, disk)) {
        // Downloaded packages have their version after an @.
        const std::string name = written.substr(prefix.size(), slash - prefix.size()) + "@";
        for (const fs::path& folder : disk.list(*project / "Library/PackageCache")) {
            if (folder.filename().string().starts_with(name)) packages.push_back(folder);
        }
    }
    for (const fs::path& package : packages) {
        if (fs::path file = disk.resolve(package, written.substr(slash + 1)); disk.exists(file))
            return file;
    }
    return {};
}

ColorSpace project_color_space(const fs::path& near, const LoadContext& context) {
    const auto project = project_around(near, context.disk);
    if (!project) return ColorSpace::linear;
    const fs::path file = *project / "ProjectSettings/ProjectSettings.asset";
    const auto read = [&](Disk& disk) {
        PlayerSettings settings;
        if (!disk.has_file(file)) return settings;
        for (const AssetObject& player : read_asset_objects(file, "PlayerSettings", disk)) {
            if (player.number("m_ActiveColorSpace", 1) == 0)
                settings.color_space = ColorSpace::gamma;
        }
        return settings;
    };
    return context.cache.get("settings in " + file.string(), context.disk, read)->color_space;
}

}  // namespace matprev
