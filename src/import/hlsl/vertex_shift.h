#pragma once

#include "import/hlsl/user_shader.h"
#include "spec/material_graph.h"

namespace matprev {

/// How far a pass's vertex stage moves the three corners of a triangle, in the object's own space:
/// nine values. Empty if it leaves them where they are.
Expression vertex_shift(const UserShader& shader, const CompiledShader& compiled);

}  // namespace matprev
