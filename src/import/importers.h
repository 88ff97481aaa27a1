#pragma once

#include "json/node.h"
#include "spec/load_context.h"

// Materials in other programs' formats, as the Nodes that their JSON would give.
namespace matprev {

/// Whether the extension is that of a format that `load_input` converts.
bool is_imported(const fs::path& file);

/// Reads JSON, or converts a .mtlx, .mat or .shader file.
Node load_input(const fs::path& file, const LoadContext& context);

Node import_materialx(const fs::path& file, const LoadContext& context);
Node import_unity_material(const fs::path& file, const LoadContext& context);
Node import_unity_shader(const fs::path& file, const LoadContext& context);

}  // namespace matprev
