#pragma once

#include "base/diagnostics.h"
#include "json/node.h"

// Materials in other programs' formats, as the Nodes that their JSON would give.
namespace matprev {

/// What a reader has to tell besides its result.
struct Reading {
    std::vector<fs::path> files;  ///< Every file that the result depends on.
    Warnings warnings;
};

/// Whether the extension is that of a format that `load_input` converts.
bool is_imported(const fs::path& file);

/// Reads JSON, or converts a .mtlx, .mat or .shader file.
Node load_input(const fs::path& file, Reading& reading);

Node import_materialx(const fs::path& file, Reading& reading);
Node import_unity_material(const fs::path& file, Reading& reading);
Node import_unity_shader(const fs::path& file, Reading& reading);

}  // namespace matprev
