#pragma once

#include <deque>

#include "scene/assets.h"
#include "scene/material_program.h"

namespace matprev {

/// Every texture that shading the material reads.
std::vector<TextureRequest> textures_of(const MaterialSpec& material, ColorSpace color_space);

/// Owns what MaterialViews point to.
class Materials {
public:
    Materials(LoadedTextures textures, ColorSpace color_space);

    MaterialView add(const MaterialSpec& material);
    /// The program for KernelApi::shift_vertices, or null if the material moves none.
    const GraphView* add_vertex_shift(const MaterialSpec& material);

    /// A Lambert material with a texture in the shading's colour space.
    MaterialView add_painted(std::shared_ptr<const Texture> texture, Models models);

private:
    ParamValue to_value(const ParamSpec& parameter, TextureUse use) const;
    ParamValue to_direction(const ParamSpec& parameter) const;

    const GraphView& link(const std::shared_ptr<MaterialProgram>& program);
    void add_graph(const MaterialSpec& material, MaterialView& view);

    ColorSpace color_space_;
    LoadedTextures textures_;
    std::vector<std::shared_ptr<const Texture>> painted_;
    std::deque<std::vector<ParamValue>> values_;
    std::vector<std::shared_ptr<MaterialProgram>> graphs_;
    std::vector<std::shared_ptr<const ShaderSpec>> shaders_;
};

}  // namespace matprev
