#pragma once

#include "kernel/models/parameters.h"

namespace matprev {

struct Unlit {
    static constexpr ModelText text{
        .name = "unlit",
        .summary = "Shows its colour whatever the light. Under path shading it glows.",
        .formula = "color, whatever the light",
        .ambient = "none"};

    static constexpr bool per_vertex = false;

    Color color;
    Float desaturate;

    static constexpr auto parameters() {
        return std::tuple{param("color", &Unlit::color, 0.8f, {0, 100}, "The colour shown."),
                          param("desaturate", &Unlit::desaturate, 0, {0, 1},
                                "Blends color toward its luminance.")};
    }

    void prepare() { color = mix(color, Color(luminance(color)), desaturate); }

    Color emitted() const { return color; }
};

}  // namespace matprev
