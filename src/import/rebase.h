#pragma once

#include "json/node.h"

namespace matprev {

/// How the file `holder` names `file`. Without a `holder`, it is relative to the working folder.
std::string relative_name(const fs::path& file, const fs::path& holder);

/// Rewrites the paths of a material for the file `holder`, and lists the files that they name.
std::vector<fs::path> rebase_paths(Node& material, const fs::path& holder, Disk& disk);

}  // namespace matprev
