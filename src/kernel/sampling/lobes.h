#pragma once

#include "kernel/sampling/warps.h"

// A lobe says where to aim samples: `sample` turns a uniform point into a direction, and `pdf`
// is the density of those directions per steradian. A poor fit adds noise but no bias.
namespace matprev {

/// Proportional to the cosine from `n`.
struct CosineLobe {
    Vec3 n;

    Vec3 sample(Vec2 u) const { return around(n, sqrt(1 - u.x), u.y); }
    Float pdf(const Vec3& l) const { return max(dot(n, l), 0) * (1 / pi); }
};

/// Linear in the cosine from `n`: in proportion `horizon` at 0 and `zenith` at 1.
struct RampLobe {
    Vec3 n;
    Float horizon, zenith;

    Vec3 sample(Vec2 u) const {
        const Float area = (1 - u.x) * (horizon + zenith);
        return around(n, area / (horizon + sqrt(square(horizon) + (zenith - horizon) * area)), u.y);
    }
    Float pdf(const Vec3& l) const {
        const Float cosine = dot(n, l);
        return where(cosine > 0, mix(horizon, zenith, cosine) / (pi * (horizon + zenith)));
    }
};

/// Proportional to a power of the cosine from `axis`.
struct PowerLobe {
    Vec3 axis;
    Float exponent;

    Vec3 sample(Vec2 u) const { return around(axis, pow(1 - u.x, 1 / (exponent + 1)), u.y); }
    Float pdf(const Vec3& l) const { return density(saturate(dot(axis, l))); }
    Float density(Float cosine) const {
        return (exponent + 1) * (0.5f / pi) * pow(cosine, exponent);
    }
};

/// The mirror images of `v` in normals drawn from a PowerLobe.
struct HalfVectorLobe {
    PowerLobe normals;
    Vec3 v;

    Vec3 sample(Vec2 u) const { return reflect(v, normals.sample(u)); }
    Float pdf(const Vec3& l) const {
        // A normal and its opposite mirror alike, hence the absolute value.
        const Vec3 h = normalize(l + v);
        return normals.density(saturate(abs(dot(normals.axis, h)))) / max(4 * dot(v, h), 1e-6f);
    }
};

/// Draws from two lobes in proportion to their weights.
template <class First, class Second>
class Mixture {
public:
    Mixture(Float first_weight, First first, Float second_weight, Second second)
        : first_(first),
          second_(second),
          second_share_(second_weight / max(first_weight + second_weight, 1e-20f)) {}

    Vec3 sample(Vec2 u) const {
        const Mask second = choose(second_share_, u.x);
        return select(second, second_.sample(u), first_.sample(u));
    }
    Float pdf(const Vec3& l) const { return mix(first_.pdf(l), second_.pdf(l), second_share_); }

private:
    First first_;
    Second second_;
    Float second_share_;
};

}  // namespace matprev
