#pragma once

#include "base/diagnostics.h"
#include "base/files.h"
#include "mesh/mesh.h"

namespace matprev {

struct ObjFile {
    Polygons polygons;
    std::vector<fs::path> libraries;  ///< The MTL files that it names, which may not exist.
};

ObjFile read_obj(const fs::path& file, Warnings& warnings);

}  // namespace matprev
