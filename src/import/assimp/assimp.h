#pragma once

#include "import/model.h"

namespace matprev {

/// Reads FBX, in metres and with +Y up, or PLY or STL, which state neither.
ImportedModel import_with_assimp(const ModelRequest& request, Disk& disk, Warnings& warnings);

}  // namespace matprev
