#pragma once

#include "contract/settings.h"
#include "import/hlsl/pass.h"

namespace matprev {

/// A user's shader with the values that one material gives it.
struct UserShader {
    ShaderLab lab;
    std::string lighting;  ///< For an include file: the name of its function, after "Lighting".
    std::vector<std::string> keywords;
    float seconds = 0;           ///< What `_Time` reads in the first frame.
    float seconds_per_turn = 3;  ///< As long as a turntable plays by default.
    ColorSpace color_space = ColorSpace::linear;
    bool decoded = false;    ///< It runs in gamma, and its colours go into a linear picture.
    bool as_openpbr = true;  ///< Standard lighting becomes `openpbr`, and not Unity's formula.
    bool bumpy = false;      ///< The material has a normal or height map of its own.

    /// A shader whose surface is given by the material, and lit by a function of an include file.
    static UserShader around_lighting(const fs::path& file, const std::string& lighting,
                                      Disk& disk);
};

/// The colour that a pass leaves is `source` times its own plus `target` times what was there.
enum class BlendFactor : uint8_t { zero, one, alpha, one_minus_alpha, color, twice_color };

/// A pass that draws an object, compiled, with the one that adds lights to it.
struct CompiledShader {
    CompiledPass base;
    std::optional<CompiledPass> add;      ///< ForwardAdd.
    std::vector<CompiledShader> further;  ///< The other passes that draw it, such as an outline.
    bool is_further = false;
    bool is_surface = false;
    bool universal = false;  ///< The base pass is URP's, which takes every light.
    BlendFactor source = BlendFactor::one, target = BlendFactor::zero;
    std::string cull;
    std::optional<float> alpha_cutoff;
    std::string place;  ///< Of the base pass.
    Warnings warnings;
};

CompiledShader compile_shader(const UserShader& shader, const LoadContext& context);

}  // namespace matprev
