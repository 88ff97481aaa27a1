#pragma once

#include <optional>

#include "base/color.h"
#include "base/transform.h"

namespace matprev {

/// CIE x and y of red, green, blue and white, as an EXR gives them.
using Chromaticities = std::array<float, 8>;
inline constexpr Chromaticities rec709_chromaticities{0.64f, 0.33f, 0.3f,    0.6f,
                                                      0.15f, 0.06f, 0.3127f, 0.329f};

/// Nothing if they are those of Rec. 709, or describe no colour space.
std::optional<Affine<float>> conversion_to_rec709(const Chromaticities& source);

/// With the Bradford adaptation of its white. Saturated colours come out with a negative channel.
inline Rgb acescg_to_rec709(const Rgb& color) {
    return {dot(color, {1.705051f, -0.621792f, -0.083259f}),
            dot(color, {-0.130256f, 1.140805f, -0.010549f}),
            dot(color, {-0.024003f, -0.128969f, 1.152972f})};
}

}  // namespace matprev
