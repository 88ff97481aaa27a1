#pragma once

#include <optional>
#include <string_view>

#include "config/material.h"

namespace matprev {

/// With the Bradford adaptation of its white. Saturated colours come out with a negative channel.
inline Rgb acescg_to_rec709(const Rgb& color) {
    return {dot(color, {1.705051f, -0.621792f, -0.083259f}),
            dot(color, {-0.130256f, 1.140805f, -0.010549f}),
            dot(color, {-0.024003f, -0.128969f, 1.152972f})};
}

/// A colour space that MaterialX documents name.
struct NamedColorSpace {
    enum class Primaries : uint8_t { rec709, ap1, p3, adobe };
    static constexpr float srgb_curve = 0;

    /// Nothing if the name is unknown.
    static std::optional<NamedColorSpace> find(std::string_view name);

    Rgb to_linear_rec709(const Rgb& color) const;
    /// The nearest that an image can be read as, and whether that is this very space.
    std::pair<Encoding, bool> as_encoding() const;

    Primaries primaries = Primaries::rec709;
    float gamma = 1;
};

}  // namespace matprev
