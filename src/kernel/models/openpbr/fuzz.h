#pragma once

#include "kernel/sampling/lobes.h"

namespace matprev {

/// Sheen as a linearly transformed cosine (Zeltner, Burley and Chiang 2022), about the Z axis.
/// The coefficients are the fits that MaterialX publishes for the paper's tables.
class FuzzLobe {
public:
    FuzzLobe() = default;
    FuzzLobe(Float roughness, const Vec3& v) {
        const Float r = max(roughness, 0.01f), c = min(v.z, 1);
        const Float width = r * (0.0206607f + 1.58491f * r) / (0.0379424f + r * (1.32227f + r));
        const Float center =
            r * (-0.193854f + r * (-1.14885f + r * (1.7932f - 0.95943f * r * r))) / (0.046391f + r);
        const Float least =
            r * (0.000654023f + r * (0.119681f * r - 0.0207818f)) / (1.26264f + r * (r - 1.92021f));
        albedo_ = saturate(
            exp(max(-0.5f * square((c - center) / width), -80)) / (width * 2.506628f) + least);

        squeeze_ = r * (2.58126f * c + 0.813703f * r) / (1 + c * (0.310327f * c + 2.60994f * r));
        const Float shear = sqrt(1 - c) * (r - 1) * r * r * r /
                            (0.0000254053f + c * (1.71228f - 1.71506f * r) + 1.34174f * r * r);
        shear_ = Vec2{v.x, v.y} * (shear / sqrt(max(square(v.x) + square(v.y), 1e-12f)));
    }

    Float albedo() const { return albedo_; }

    Vec3 sample(Vec2 u) const {
        const Vec2 disc = in_disc(u);
        const Float z = safe_sqrt(1 - u.x);
        return normalize(Vec3(disc.x - shear_.x * z, disc.y - shear_.y * z, squeeze_ * z));
    }

    /// Times the albedo, this is also the BRDF times the cosine.
    Float pdf(const Vec3& l) const {
        const Vec3 w(squeeze_ * l.x + shear_.x * l.z, squeeze_ * l.y + shear_.y * l.z, l.z);
        return max(l.z, 0) * (1 / pi) * square(squeeze_ / max(dot(w, w), 1e-12f));
    }

private:
    Float albedo_, squeeze_;
    Vec2 shear_;
};

}  // namespace matprev
