#pragma once

#include "kernel/models/parameters.h"

namespace matprev {

/// What every lit model has: a body colour, and Unity 4's doubling of punctual lights.
struct Body {
    static constexpr bool per_vertex = false;

    Color color;
    Float desaturate, gain;

    /// A table with the model's `own` parameters among the shared ones.
    static constexpr auto table(auto... own) {
        return std::tuple{
            param("color", &Body::color, 0.8f, reflectance, "Body colour."), own...,
            param("desaturate", &Body::desaturate, 0, {0, 1}, "Blends color toward its luminance."),
            param("gain", &Body::gain, 1, {0, 16},
                  "Multiplies R for punctual lights. Unity 4's `atten * 2` is 2.")};
    }

    void prepare() { color = mix(color, Color(luminance(color)), desaturate); }

    Color ambient(const Color& light) const { return light * color; }
};

}  // namespace matprev
