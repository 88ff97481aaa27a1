#pragma once

#include "simd/math.h"

// Maps from uniform numbers in [0, 1) to other distributions.
namespace matprev {

/// The point of the unit circle that lies `turns` of the way round.
inline Vec2 on_circle(Float turns) {
    const Float angle = turns * (2 * pi);
    return {cos(angle), sin(angle)};
}

inline Vec2 in_disc(Vec2 u) { return on_circle(u.y) * sqrt(u.x); }

/// The unit vector at the given cosine from the unit vector `axis`, `turns` of the way round it.
/// The basis is that of Duff et al. 2017.
inline Vec3 around(const Vec3& axis, Float cosine, Float turns) {
    const Float sign = copysign(1, axis.z);
    const Float a = -1 / (sign + axis.z);
    const Float b = axis.x * axis.y * a;
    const Vec3 first(1 + sign * square(axis.x) * a, sign * b, -sign * axis.x);
    const Vec3 second(b, sign + square(axis.y) * a, -axis.y);
    const Vec2 ring = on_circle(turns) * safe_sqrt(1 - square(cosine));
    return first * ring.x + second * ring.y + axis * cosine;
}

/// Density 1 - |x| on [-1, 1].
inline Float in_tent(Float u) {
    const Float centered = 2 * u - 1;
    return copysign(1 - sqrt(1 - abs(centered)), centered);
}

/// A round Gaussian of deviation 1, cut off at three deviations (Box and Muller 1958).
inline Vec2 in_gaussian(Vec2 u) {
    constexpr float mass_inside = 0.988891f;
    return on_circle(u.y) * safe_sqrt(-2 * log(1 - u.x * mass_inside));
}

/// Chooses with probability `share`, and stretches `u` so that it is uniform again afterwards.
inline Mask choose(Float share, Float& u) {
    const Mask chosen = u < share;
    u = min(select(chosen, u, u - share) / select(chosen, share, 1 - share), 1 - 0x1p-24f);
    return chosen;
}

}  // namespace matprev
