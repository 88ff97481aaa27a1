#pragma once

#include "spec/scene_spec.h"

namespace matprev {

/// What may follow FILE#, in the file's order.
Words list_materialx(const fs::path& file, Disk& disk);

/// Fills in the parameters that are written as {"materialx": FILE}.
void link_materialx(MaterialSpec& material, const LoadContext& context);
void link_materialx(SceneSpec& scene, const LoadContext& context);

}  // namespace matprev
