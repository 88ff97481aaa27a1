#pragma once

#include "kernel/models/body.h"
#include "kernel/sampling/lobes.h"

namespace matprev {

/// Valve's wrapped diffuse, and the two variants that Unity tutorials teach.
struct HalfLambert : Body {
    static constexpr ModelText text{
        .name = "half_lambert",
        .summary = "A matte surface whose light wraps around to the far side.",
        .formula = "color tint w",
        .ambient = "ambient color"};

    enum class Curve : uint8_t { cookbook, linear, valve };
    static constexpr std::array<std::string_view, 3> curves{"cookbook", "linear", "valve"};

    Color tint;
    Curve curve{};

    static constexpr auto parameters() {
        return table(param("tint", &HalfLambert::tint, 1, reflectance,
                           "Multiplies R but not the ambient term."),
                     param("curve", &HalfLambert::curve, curves,
                           "cookbook: w = ((n.l)+ + 0.5) 0.5; linear: w = 0.5 n.l + 0.5; valve: "
                           "linear squared."));
    }

    Float weight(Float cosine) const {
        if (curve == Curve::cookbook) return (saturate(cosine) + 0.5f) * 0.5f;
        const Float linear = saturate(0.5f * cosine + 0.5f);
        return curve == Curve::valve ? square(linear) : linear;
    }

    Color eval(const Vec3& n, const Vec3& /*v*/, const Vec3& l) const {
        return color * tint * weight(dot(n, l));
    }

    /// Held at its terminator value on the lit side, so that a self-shadow has no step in it.
    Color wrapped(const Vec3& n, const Vec3& l) const {
        return color * tint * weight(min(dot(n, l), 0));
    }

    auto lobes(const Vec3& n, const Vec3& /*v*/) const { return RampLobe{n, weight(0), weight(1)}; }

    /// Twice the mean weight. Simpson's rule is exact, as no curve is more than quadratic.
    Color albedo(Float /*cos_view*/) const {
        return color * tint * ((weight(0) + 4 * weight(0.5f) + weight(1)) / 3);
    }

    static bool reciprocal() { return false; }
};

}  // namespace matprev
