#pragma once

#include <map>

#include "spec/material.h"

namespace matprev {

/// An MTL file's materials by name: `blinn_phong`, `lambert` where there is no highlight, or
/// `openpbr` where those cannot show what it asks for.
std::map<std::string, MaterialSpec> read_mtl(const fs::path& file, const LoadContext& context);

}  // namespace matprev
