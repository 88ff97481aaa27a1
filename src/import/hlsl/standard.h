#pragma once

#include "import/hlsl/user_shader.h"
#include "spec/material.h"

namespace matprev {

/// The `openpbr` material of a surface shader with Standard lighting. Its `surf` function becomes
/// the graph of the parameters.
MaterialSpec standard_material(const UserShader& shader, const CompiledShader& compiled,
                               Models models);

}  // namespace matprev
