#pragma once

#include "kernel/sampling/ggx.h"

// How much a smooth interface reflects, at a `cosine` from its normal.
namespace matprev {

/// The reflected amplitudes of the two polarisations, with like signs head-on.
inline Vec2 fresnel_amplitudes(Float cosine, Float eta) {
    const Float far = refracted_cosine(cosine, eta);
    const Float near = max(cosine, 1e-6f);
    return {(near - eta * far) / (near + eta * far), (far - eta * near) / (far + eta * near)};
}

inline Float fresnel(Float cosine, Float eta) {
    const Vec2 amplitudes = fresnel_amplitudes(cosine, eta);
    return 0.5f * (square(amplitudes.x) + square(amplitudes.y));
}

/// The reflected amplitude head-on, positive for an index above 1. Its square is F0.
inline Float contrast_of(Float eta) { return (eta - 1) / (eta + 1); }
inline Float eta_of(Float contrast) { return (1 + contrast) / (1 - contrast); }

inline Float fifth_power(Float x) { return square(square(x)) * x; }

/// Schlick's curve with a dip near 82 degrees: the F82-tint model of Kutz et al. 2021.
class MetalFresnel {
public:
    MetalFresnel() = default;
    MetalFresnel(const Color& head_on, const Color& edge_tint) : head_on_(head_on) {
        constexpr float edge = 1.0f / 7;
        dip_ = schlick(edge) * (Color(1) - edge_tint) / dip_shape(edge);
    }

    Color at(Float cosine) const {
        return max_each(schlick(cosine) - dip_ * dip_shape(cosine), Color());
    }

    /// Over the hemisphere, weighted by the cosine.
    Color mean() const {
        return max_each(mix(head_on_, Color(1), 1.0f / 21) - dip_ * (1.0f / 126), Color());
    }

private:
    static Float dip_shape(Float cosine) { return cosine * (1 - cosine) * fifth_power(1 - cosine); }
    Color schlick(Float cosine) const { return mix(head_on_, Color(1), fifth_power(1 - cosine)); }

    Color head_on_, dip_;
};

}  // namespace matprev
