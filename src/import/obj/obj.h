#pragma once

#include "import/model.h"

namespace matprev {

struct ObjFile {
    Polygons polygons;
    std::vector<fs::path> libraries;  ///< The MTL files that it names, which may not exist.
};

ObjFile read_obj(const fs::path& file, Disk& disk, Warnings& warnings);

ImportedModel import_obj(const ModelRequest& request, Disk& disk, Warnings& warnings);

}  // namespace matprev
