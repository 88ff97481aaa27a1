#pragma once

#include "contract/material_view.h"
#include "import/hlsl/programs.h"
#include "spec/scene_spec.h"

namespace matprev {

/// The user's own shader behind a material.
struct ShaderSpec {
    UserShader shader;
    /// Null for a Standard surface shader, which only feeds the parameters of `openpbr`.
    std::unique_ptr<const ShaderPrograms> programs;
    std::vector<ParamInfo> images;  ///< The programs' textures, as the parameters of `model`.
    ModelInfo model{};
    Expression vertex_shift;                   ///< Empty unless the vertex stage moves vertices.
    std::vector<MaterialSpec> further_passes;  ///< Each is drawn on a copy of the mesh.

    /// Makes the kernel run the programs, if there are any.
    void attach_to(MaterialView& view) const;
};

/// Reads a material whose model is "shader", and compiles it for these settings.
MaterialSpec read_shader_material(const Node& node, const RenderSettings& render,
                                  const LoadContext& context, Problems& problems);

/// Does that for each such material that `parse_scene` has left as written.
void load_shaders(SceneSpec& scene, const LoadContext& context);

/// Throws unless the scene's shaders compile in the other colour space too.
void check_other_color_space(const SceneSpec& scene, Models models);

}  // namespace matprev
