#pragma once

#include "json/node.h"
#include "spec/load_context.h"

// A folder of maps from ambientCG, Poly Haven or Substance, as an OpenPBR material.
namespace matprev {

/// The sets of maps in a folder, or in its subfolder "textures". None if it is no texture set.
Words texture_set_names(const fs::path& folder, Disk& disk);

/// Without a `name`, the folder must hold just one set. A warning says what was matched.
Node import_texture_set(const fs::path& folder, const std::string& name,
                        const LoadContext& context);

}  // namespace matprev
