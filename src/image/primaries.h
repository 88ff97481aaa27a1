#pragma once

#include "base/color.h"

namespace matprev {

/// With the Bradford adaptation of its white. Saturated colours come out with a negative channel.
inline Rgb acescg_to_rec709(const Rgb& color) {
    return {dot(color, {1.705051f, -0.621792f, -0.083259f}),
            dot(color, {-0.130256f, 1.140805f, -0.010549f}),
            dot(color, {-0.024003f, -0.128969f, 1.152972f})};
}

}  // namespace matprev
