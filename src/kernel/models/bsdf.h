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
    Mask walks{};  ///< It starts a random walk under the surface, which `eval` does not cover.
};

}  // namespace matprev
