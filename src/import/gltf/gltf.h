#pragma once

#include "import/model.h"

namespace matprev {

/// Reads glTF 2.0, as text or as GLB.
ImportedModel import_gltf(const ModelRequest& request, Disk& disk, Warnings& warnings);

}  // namespace matprev
