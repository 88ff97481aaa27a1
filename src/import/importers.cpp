#include "import/importers.h"

#include <fmt/format.h>

#include <algorithm>

#include "import/assimp/assimp.h"
#include "import/gltf/gltf.h"
#include "import/obj/obj.h"
#include "import/texture_set/texture_set.h"

namespace matprev {
namespace {

/// It holds either a material or a model.
struct Format {
    std::string_view extension;
    Node (*import_material)(const fs::path&, const LoadContext&) = nullptr;
    ImportedModel (*import_model)(const ModelRequest&, Disk&, Warnings&) = nullptr;
    bool has_names = false;  ///< It takes FILE#NAME.
    bool usually_z_up = false;
};

constexpr std::array formats{
    Format{.extension = ".mtlx", .import_material = import_materialx, .has_names = true},
    Format{.extension = ".mat", .import_material = import_unity_material},
    Format{.extension = ".shader", .import_material = import_unity_shader},
    Format{.extension = ".shadergraph", .import_material = import_unity_shader},
    Format{.extension = ".obj", .import_model = import_obj},
    Format{.extension = ".gltf", .import_model = import_gltf, .has_names = true},
    Format{.extension = ".glb", .import_model = import_gltf, .has_names = true},
    Format{.extension = ".fbx", .import_model = import_with_assimp},
    Format{.extension = ".ply", .import_model = import_with_assimp},
    Format{.extension = ".stl", .import_model = import_with_assimp, .usually_z_up = true}};

/// Where the "#" of FILE#NAME is, by the text alone.
size_t find_name(const fs::path& path) {
    const std::string text = lowercase(path.native());
    for (const Format& format : formats) {
        const size_t at = text.rfind(fmt::format("{}#", format.extension));
        if (format.has_names && at != std::string::npos) return at + format.extension.size();
    }
    return std::string::npos;
}

/// One without importers if there is none.
Format format_of(const fs::path& path) {
    for (const fs::path& file : {path, fs::path(path.native().substr(0, find_name(path)))}) {
        const auto* found = std::ranges::find(formats, extension_of(file), &Format::extension);
        if (found != formats.end()) return *found;
    }
    return {};
}

}  // namespace

NamedPart split_name(const fs::path& path, Disk& disk) {
    const std::string& text = path.native();
    const size_t last = text.rfind('#');
    if (last == std::string::npos || disk.exists(path)) return {path, ""};
    size_t at = find_name(path);
    if (at == std::string::npos && disk.is_folder(text.substr(0, last))) at = last;
    if (at == std::string::npos) return {path, ""};
    return {text.substr(0, at), text.substr(at + 1)};
}

bool is_imported(const fs::path& file) { return format_of(file).import_material != nullptr; }

bool is_model(const fs::path& file) { return format_of(file).import_model != nullptr; }

bool is_usually_z_up(const fs::path& file) { return format_of(file).usually_z_up; }

Node load_input(const fs::path& file, const LoadContext& context) {
    if (is_imported(file)) return format_of(file).import_material(file, context);
    if (const auto [folder, name] = split_name(file, context.disk); context.disk.is_folder(folder))
        return import_texture_set(folder, name, context);
    if (is_model(file)) {
        throw Error(fmt::format("{}: this is a model\n  name it as \"mesh\", or with --mesh",
                                file.string()));
    }
    return load_json(file, context.disk);
}

ImportedModel read_model(const fs::path& file, bool smooth, Disk& disk, Warnings& warnings) {
    const auto importer = is_model(file) ? format_of(file).import_model : import_obj;
    const NamedPart part = split_name(file, disk);
    ImportedModel model = importer({part.file, part.name, smooth}, disk, warnings);
    if (model.meshes.empty()) {
        throw Error(
            fmt::format("{}: there are no faces\n  points and lines are not shown", file.string()));
    }
    if (std::ranges::none_of(model.meshes, [](const Mesh& mesh) { return mesh.area() > 0; }))
        throw Error(fmt::format("{}: no face has any area", file.string()));
    return model;
}

}  // namespace matprev
