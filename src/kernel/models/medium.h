#pragma once

#include "kernel/sampling/warps.h"

namespace matprev {

/// What fills an object. Coefficients are per unit of length.
struct Medium {
    static constexpr float max_anisotropy = 0.99f;

    Color extinction, scattering;
    Float anisotropy;

    /// The direction after scattering (Henyey and Greenstein 1941).
    Vec3 deflect(const Vec3& direction, Vec2 u) const {
        const Float g = clamp(anisotropy, -max_anisotropy, max_anisotropy);
        // The usual inverse, rearranged so that it does not divide by g.
        const Float x = 2 * u.x - 1;
        const Float cosine = (x + g) / (1 + g * x) +
                             0.5f * g * (1 - square(g)) * (1 - square(x)) / square(1 + g * x);
        return around(direction, cosine, u.y);
    }
};

inline Medium select(Mask mask, const Medium& a, const Medium& b) {
    return {select(mask, a.extinction, b.extinction), select(mask, a.scattering, b.scattering),
            select(mask, a.anisotropy, b.anisotropy)};
}

}  // namespace matprev
