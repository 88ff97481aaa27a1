#pragma once

#include "import/importers.h"

namespace matprev {

/// Replaces the file names and `extends` of a scene's materials by what they stand for.
void expand_materials(Node& scene, const LoadContext& context);

}  // namespace matprev
