#pragma once

#include <string_view>

#include "contract/program.h"
#include "contract/texture_view.h"

namespace matprev {

/// `constant`, or a blend from `low` to `constant` by the texture if there is one. Numbers, flags
/// and choices use the red channel.
struct ParamValue {
    Rgb constant;
    TextureView texture;
    Float2 tiling{1, 1}, offset;
    Rgb low{};
    int32_t output = -1;  ///< In place of all that, the first of three outputs of the graph.

    bool textured() const { return !texture.levels.empty(); }
    bool computed() const { return output >= 0; }
    bool varies() const { return textured() || computed(); }
};

/// A material's expression graph. Directions come out of it in world space, for the front side.
struct GraphView {
    ShaderProgram parameters;
    ShaderProgram opacity;  ///< Gives only that, which shadow rays need too.
    std::span<const ParamValue> textures;
    ProgramFaults* faults = nullptr;
    std::string_view place;  ///< For messages.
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
    const GraphView* graph = nullptr;

    /// Whether the shading normal can differ from the smooth one.
    bool bumpy() const { return normal_map.varies(); }
};

}  // namespace matprev
