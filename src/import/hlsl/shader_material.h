#pragma once

#include "import/hlsl/user_shader.h"
#include "spec/material.h"

namespace matprev {

inline constexpr std::string_view shader_model_name = "shader";

/// A material whose model is the user's own shader.
struct ShaderSpec {
    UserShader shader;
    CompiledShader compiled;
    std::vector<ParamInfo> images;  ///< The material's parameters are its textures.
    ModelInfo model{};
};

/// Reads the keys that are particular to a shader, and compiles it.
MaterialSpec parse_shader_material(const Node& node, Fields& fields, const LoadContext& context,
                                   Problems& problems);

/// The same shader material, compiled as a Gamma project would.
MaterialSpec in_gamma_space(MaterialSpec material, const LoadContext& context);

}  // namespace matprev
