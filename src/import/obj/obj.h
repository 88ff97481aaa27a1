#pragma once

#include "base/diagnostics.h"
#include "base/disk.h"
#include "mesh/mesh.h"

namespace matprev {

struct ObjFile {
    Polygons polygons;
    std::vector<fs::path> libraries;  ///< The MTL files that it names, which may not exist.
};

ObjFile read_obj(const fs::path& file, Disk& disk, Warnings& warnings);

}  // namespace matprev
