#pragma once

#include "spec/scene_spec.h"

namespace matprev {

/// What may follow FILE#, in the file's order.
Words list_materialx(const fs::path& file, Disk& disk);

/// Fills in the parameters that are written as {"materialx": FILE}. Returns the values in those
/// files that the materials are made from, as text by their path.
std::map<std::string, std::string> link_materialx(SceneSpec& scene, const LoadContext& context);

}  // namespace matprev
