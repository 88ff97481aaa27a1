#pragma once

#include "import/hlsl/shaderlab.h"

namespace matprev {

/// A .shadergraph file, as the shader that it stands for.
ShaderLab read_shader_graph(const fs::path& file, const LoadContext& context);

}  // namespace matprev
