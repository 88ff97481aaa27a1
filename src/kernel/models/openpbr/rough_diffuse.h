#pragma once

#include "kernel/simd/math.h"

namespace matprev {

/// Energy-preserving Oren-Nayar (Portsmouth, Kutz and Hill 2024), about the Z axis.
class RoughDiffuse {
public:
    RoughDiffuse() = default;
    RoughDiffuse(const Color& color, Float roughness, const Vec3& v)
        : v_(v), single_(color * (1 / pi)), rough_(any(roughness > 0)) {
        if (!rough_) return;
        roughness_ = roughness;
        scale_ = 1 / (1 + (0.5f - 2 / (3 * pi)) * roughness);
        const Float mean = scale_ * (1 + (2.0f / 3 - 28 / (15 * pi)) * roughness);
        multiple_ = single_ * color / max_each(Color(1) - color * (1 - mean), Color(0.1f)) *
                    (mean * lost(v.z) / max(1 - mean, 1e-7f));
    }

    /// The BRDF times the cosine, for `l` above the surface.
    Color eval(const Vec3& l) const {
        if (!rough_) return single_ * l.z;
        const Float s = l.x * v_.x + l.y * v_.y;
        const Float back = select(s > 0, s / max(l.z, v_.z), s);
        return (single_ * (scale_ * max(1 + roughness_ * back, 0)) + multiple_ * lost(l.z)) * l.z;
    }

private:
    /// What a white surface fails to reflect in one bounce.
    Float lost(Float cosine) const {
        const Float x = 1 - cosine;
        const Float g = x * (0.05710853f + x * (0.49188187f + x * (-0.33218144f + x * 0.071443f)));
        return max(1 - scale_ * (1 + roughness_ * g), 0);
    }

    Vec3 v_;
    Color single_, multiple_;
    Float roughness_, scale_;
    bool rough_ = false;
};

}  // namespace matprev
