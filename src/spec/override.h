#pragma once

#include "json/override.h"

namespace matprev {

/// In the studio, a path that does not start with a key of the scene is one of the material.
void apply_override(const Override& change, bool in_studio, Node& scene);

/// Whether the change can affect nothing but a material.
bool is_of_material(const Override& change);

}  // namespace matprev
