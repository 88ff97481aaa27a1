#pragma once

#include "kernel/models/phong.h"

namespace matprev {

/// Gouraud 1971: Phong's formula in the vertex shader.
struct VertexPhong : Phong {
    static constexpr ModelText text{
        .name = "vertex_phong",
        .summary = "Phong at each vertex, interpolated, so that the tessellation shows.",
        .formula = "phong at each vertex, interpolated",
        .ambient = "ambient"};

    static constexpr bool per_vertex = true;

    /// The tutorial's shader adds ambient light without multiplying it by the colour.
    static Color ambient(const Color& light) { return light; }
};

}  // namespace matprev
