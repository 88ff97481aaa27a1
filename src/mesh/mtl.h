#pragma once

#include <map>

#include "config/material.h"

namespace matprev {

/// The materials of an MTL file by name, as `blinn_phong`, or `lambert` where they have no
/// highlight.
std::map<std::string, MaterialSpec> read_mtl(const fs::path& file, Models models,
                                             Warnings& warnings);

}  // namespace matprev
