#pragma once

#include "contract/texture_view.h"

namespace matprev {

/// `constant`, or a blend from `low` to `constant` by the texture if there is one. Numbers, flags
/// and choices use the red channel.
struct ParamValue {
    Rgb constant;
    TextureView texture;
    Float2 tiling{1, 1}, offset;
    Rgb low{};

    bool textured() const { return !texture.levels.empty(); }
};

struct ShaderView;

struct MaterialView {
    uint32_t model = 0;
    std::span<const ParamValue> parameters;  ///< In the order of the model's table.
    ParamValue normal_map;                   ///< `constant` scales the decoded normal.
    bool textured = false;                   ///< It needs UVs.
    bool oriented = false;                   ///< It needs tangents.
    bool cutout = false;                     ///< Rays may pass straight through.
    const ShaderView* shader = nullptr;      ///< The user's own, in place of `model`.
};

}  // namespace matprev
