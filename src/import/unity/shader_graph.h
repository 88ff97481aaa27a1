#pragma once

#include "import/hlsl/shaderlab.h"

namespace matprev {

/// A .shader file, or a .shadergraph file as a shader of one pass, much as Unity generates it.
ShaderLab read_shader_file(const fs::path& file, const LoadContext& context);

}  // namespace matprev
