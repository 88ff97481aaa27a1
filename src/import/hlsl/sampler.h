#pragma once

#include "import/hlsl/user_shader.h"
#include "spec/material_graph.h"

namespace matprev {

/// Between the scene's coordinates and Unity's, either way: X is negated.
Values mirrored(Values vector);

/// What a shader reads of its properties and its surroundings, as the engine presents them.
/// A shader knows a texture by its slot: the index of its property, plus 1.
class ShaderSampler {
public:
    ShaderSampler(const UserShader& shader, MaterialGraph& graph)
        : shader_(shader), graph_(graph) {}

    Values constants(const Property& property);
    Values texel_size(const Property& property);
    /// A negative `level` asks for the one that suits the pixel.
    Values sample(Value slot, const Values& uv, Value level);
    Values sample_cube(Value slot, const Values& direction, Value level);
    bool has_image(Value slot) const;
    /// For Op::environment or Op::ambient.
    Values surroundings(Op op, const Values& direction);

private:
    const Property* property_in(Value slot) const;
    Values look_up(const Property& property, const TextureSpec& image, const Values& uv,
                   Value level);

    Values look_up_color(const Property& property, const TextureSpec& image, const Values& uv,
                         Value level);
    Values normal_from_height(const Property& property, const TextureSpec& image, const Values& uv,
                              Value level);
    Values encoded(Values color) const;

    const UserShader& shader_;
    MaterialGraph& graph_;
};

}  // namespace matprev
