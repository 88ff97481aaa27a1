#pragma once

#include "graph/graph.h"
#include "import/hlsl/spirv.h"

namespace matprev {

/// An arithmetic, logical or matrix instruction whose result has `size` scalars.
Values core_operation(spv::Op op, size_t size, const std::vector<Values>& arguments);

/// An instruction of the GLSL.std.450 set.
Values library_operation(uint32_t number, const std::vector<Values>& arguments);

Value truncated(Value x);

}  // namespace matprev
