#pragma once

#include "kernel/sampling/warps.h"

// Microfacets, in a basis whose Z is the surface normal. `v` is above the surface.
namespace matprev {

/// The distribution of Trowbridge and Reitz 1975, with Smith's masking (Heitz 2014).
class Ggx {
public:
    /// Narrower than a pixel's spread of normals, so it serves as a mirror.
    static constexpr float min_alpha = 5e-4f;

    Ggx() = default;

    /// OpenPBR's mapping, which keeps the mean square of the two alphas. Neither is below `blur`.
    Ggx(Float roughness, Float anisotropy, Float blur = 0) {
        const Float along = square(roughness) * sqrt(2 / (1 + square(1 - anisotropy)));
        alpha_ = {max(along, max(blur, min_alpha)),
                  max(along * (1 - anisotropy), max(blur, min_alpha))};
        inverse_ = {1 / alpha_.x, 1 / alpha_.y};
    }

    Float roughness() const { return sqrt(sqrt(0.5f * (square(alpha_.x) + square(alpha_.y)))); }
    Float anisotropy() const { return 1 - alpha_.y * inverse_.x; }

    /// The density of the normal `h`.
    Float density(const Vec3& h) const {
        const Float stretched = square(h.x * inverse_.x) + square(h.y * inverse_.y) + square(h.z);
        return inverse_.x * inverse_.y / max(pi * square(stretched), 1e-12f);
    }

    /// |w.z| (1 + 2 Lambda(w)).
    Float extent(const Vec3& w) const {
        return sqrt(square(alpha_.x * w.x) + square(alpha_.y * w.y) + square(w.z));
    }

    /// A normal in proportion to the area that `v` sees of it (Dupuy and Benyoub 2023).
    Vec3 visible_normal(const Vec3& v, Vec2 u) const {
        const Vec3 axis = normalize(Vec3(alpha_.x * v.x, alpha_.y * v.y, v.z));
        const Float z = (1 - u.x) * (1 + axis.z) - axis.z;
        const Vec2 ring = on_circle(u.y) * safe_sqrt(1 - square(z));
        return normalize(
            Vec3(alpha_.x * (ring.x + axis.x), alpha_.y * (ring.y + axis.y), z + axis.z + 1e-9f));
    }

private:
    Vec2 alpha_{1, 1}, inverse_{1, 1};
};

/// How a microfacet carries light between two directions, apart from its Fresnel factor.
struct Facing {
    Float cosine;    ///< Between `v` and the microfacet's normal.
    Float pdf;       ///< Of `l`, when visible normals are sampled.
    Float unmasked;  ///< The share that leaves the surface toward `l`: G2 / G1.
};

/// Microfacets seen from one direction.
class GgxLobe {
public:
    GgxLobe() = default;
    GgxLobe(const Ggx& ggx, const Vec3& v)
        : ggx_(ggx), v_(v), extent_(ggx.extent(v)), visibility_(2 / (v.z + extent_)) {}

    const Ggx& ggx() const { return ggx_; }
    const Vec3& view() const { return v_; }
    Vec3 normal(Vec2 u) const { return ggx_.visible_normal(v_, u); }

    Float unmasked(const Vec3& l) const {
        const Float height = abs(l.z);
        return height * (v_.z + extent_) / max(height * extent_ + v_.z * ggx_.extent(l), 1e-20f);
    }

    Facing reflection(const Vec3& l) const {
        const Vec3 h = normalize(l + v_);
        return {saturate(dot(v_, h)), where(h.z > 0, 0.25f * ggx_.density(h) * visibility_),
                where(l.z > 0, unmasked(l))};
    }

    /// Walter et al. 2007. `eta` is the index of the far side over that of `v`'s side.
    Facing refraction(const Vec3& l, Float eta) const {
        const Vec3 sum = v_ + l * eta;
        const Vec3 h = normalize(sum) * copysign(1, sum.z);
        const Float near = dot(v_, h), far = dot(l, h);
        const Float jacobian = square(eta) * -far / max(dot(sum, sum), 1e-12f);
        return {saturate(near),
                where((near > 0) & (far < 0), ggx_.density(h) * visibility_ * near * jacobian),
                where(l.z < 0, unmasked(l))};
    }

private:
    Ggx ggx_;
    Vec3 v_;
    Float extent_, visibility_;
};

/// The cosine on the far side, by Snell's law; 0 under total internal reflection.
inline Float refracted_cosine(Float cosine, Float eta) {
    return safe_sqrt(1 - (1 - square(cosine)) / square(eta));
}

inline Vec3 refract(const Vec3& v, const Vec3& h, Float eta) {
    const Float cosine = dot(v, h);
    return normalize(h * (cosine / eta - refracted_cosine(cosine, eta)) - v / eta);
}

}  // namespace matprev
