#pragma once

#include "import/model.h"
#include "json/node.h"

// The formats of other programs. Materials come as the Nodes that their JSON would give.
namespace matprev {

/// FILE#NAME picks one material, or one variant of a model, among those of a file.
struct NamedPart {
    fs::path file;
    std::string name;
};

/// A "#" counts only after the extension of a format in the table, or after a folder; and not in
/// the name of a file that exists.
NamedPart split_name(const fs::path& path, Disk& disk);

/// Whether the extension, before any #NAME, is that of a material that `load_input` converts.
bool is_imported(const fs::path& file);
/// Likewise for `read_model`.
bool is_model(const fs::path& file);
/// Whether files of this format state no up axis, and most have +Z.
bool is_usually_z_up(const fs::path& file);

/// Reads JSON, or converts a material or a folder of maps.
Node load_input(const fs::path& file, const LoadContext& context);

/// A file with an unknown extension is taken for OBJ.
ImportedModel read_model(const fs::path& file, bool smooth, Disk& disk, Warnings& warnings);

Node import_materialx(const fs::path& file, const LoadContext& context);
Node import_unity_material(const fs::path& file, const LoadContext& context);
Node import_unity_shader(const fs::path& file, const LoadContext& context);

}  // namespace matprev
