#pragma once

#include "kernel/simd/math.h"

namespace matprev {

/// What a surface does with light from one direction.
struct BsdfEval {
    Color value;  ///< The BSDF times the cosine.
    Float pdf;    ///< With which the surface's own sampling picks that direction.
};

struct BsdfSample {
    Vec3 direction;
    Mask valid = first_lanes(lanes);
    // `eval` covers neither of these.
    Mask walks{};     ///< It starts a random walk under the surface.
    Mask straight{};  ///< It goes through a pane, undeflected.
};

}  // namespace matprev
