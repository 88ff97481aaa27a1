#pragma once

#include "import/hlsl/shaderlab.h"

namespace matprev {

/// A .shader file, with the passes that it uses from others, or a .shadergraph. Throws
/// NotForObjects for a shader of the sky, the interface or post-processing.
ShaderLab read_shader_file(const fs::path& file, const LoadContext& context);

}  // namespace matprev
