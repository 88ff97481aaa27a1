#pragma once

#include "kernel/simd/math.h"

// Maps from uniform numbers in [0, 1) to other distributions.
namespace matprev {

/// The point of the unit circle that lies `turns` of the way round.
inline Vec2 on_circle(Float turns) {
    // Taylor series give half of the angle, where they converge fast, and then it is doubled.
    const Float x = (turns - floor(turns + 0.5f)) * pi, xx = square(x);
    const Float sine =
        x * (1 + xx * (-1.f / 6 + xx * (1.f / 120 + xx * (-1.f / 5040 +
                                                          xx * (1.f / 362880 - xx * 2.466e-8f)))));
    const Float cosine =
        1 +
        xx * (-0.5f + xx * (1.f / 24 + xx * (-1.f / 720 + xx * (1.f / 40320 - xx * 2.705e-7f))));
    return {square(cosine) - square(sine), 2 * sine * cosine};
}

inline Vec2 in_disc(Vec2 u) { return on_circle(u.y) * sqrt(u.x); }

/// Three perpendicular unit vectors.
struct Basis {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    /// Duff et al. 2017.
    static Basis around(const Vec3& z) {
        const Float sign = copysign(1, z.z);
        const Float a = -1 / (sign + z.z);
        const Float b = z.x * z.y * a;
        return {{1 + sign * square(z.x) * a, sign * b, -sign * z.x},
                {b, sign + square(z.y) * a, -z.y},
                z};
    }

    /// With X as near to `toward` as can be.
    static Basis around(const Vec3& z, const Vec3& toward) {
        const Vec3 level = toward - z * dot(z, toward);
        const Vec3 x = select(dot(level, level) > 1e-8f, normalize(level), around(z).x);
        return {x, cross(z, x), z};
    }

    Vec3 to_local(const Vec3& w) const { return {dot(w, x), dot(w, y), dot(w, z)}; }
    Vec3 to_world(const Vec3& w) const { return x * w.x + y * w.y + z * w.z; }
};

/// The unit vector at the given cosine from the unit vector `axis`, `turns` of the way round it.
inline Vec3 around(const Vec3& axis, Float cosine, Float turns) {
    const Vec2 ring = on_circle(turns) * safe_sqrt(1 - square(cosine));
    return Basis::around(axis).to_world({ring.x, ring.y, cosine});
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
