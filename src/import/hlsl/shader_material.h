#pragma once

#include "import/hlsl/user_shader.h"
#include "spec/material.h"

namespace matprev {

inline constexpr std::string_view shader_model_name = "shader";

/// A material whose model is the user's own shader.
struct ShaderSpec {
    UserShader shader;
    CompiledShader compiled;        ///< For the linear colour space.
    std::vector<ParamInfo> images;  ///< The material's parameters are its textures.
    ModelInfo model{};
};

/// Reads the keys that are particular to a shader, and compiles it.
MaterialSpec parse_shader_material(const Node& node, Fields& fields, Models models,
                                   Problems& problems);

}  // namespace matprev
