#pragma once

#include "kernel/models/openpbr/fresnel.h"
#include "kernel/sampling/table.h"

// Metals by their complex index n + ik, which interference needs for the phase of the reflection.
namespace matprev {

inline Color sqrt_each(const Color& a) { return {safe_sqrt(a.x), safe_sqrt(a.y), safe_sqrt(a.z)}; }

struct ComplexColor {
    Color real, imaginary;

    Color norm() const { return real * real + imaginary * imaginary; }

    friend ComplexColor operator*(const ComplexColor& a, const ComplexColor& b) {
        return {a.real * b.real - a.imaginary * b.imaginary,
                a.real * b.imaginary + a.imaginary * b.real};
    }
    friend ComplexColor operator*(const ComplexColor& a, Float b) {
        return {a.real * b, a.imaginary * b};
    }
};

/// As `fresnel_amplitudes`: (c - w) / (c + w) and (w - eta^2 c) / (w + eta^2 c), where
/// w^2 = eta^2 - 1 + c^2 (Born and Wolf, Principles of Optics).
inline std::array<ComplexColor, 2> conductor_amplitudes(Float cosine, const ComplexColor& eta) {
    const auto contrast = [](const ComplexColor& a, const ComplexColor& b) {
        const ComplexColor sum{a.real + b.real, a.imaginary + b.imaginary};
        const Color norm = max_each(sum.norm(), Color(1e-20f));
        return ComplexColor{(a.norm() - b.norm()) / norm,
                            (a.imaginary * b.real - a.real * b.imaginary) * 2 / norm};
    };
    const ComplexColor squared = eta * eta;
    const ComplexColor inner{squared.real - Color(1 - square(cosine)), squared.imaginary};
    const Color size = sqrt_each(inner.norm());
    const ComplexColor w{sqrt_each((size + inner.real) * 0.5f),
                         sqrt_each((size - inner.real) * 0.5f)};
    return {contrast({Color(cosine), {}}, w), contrast(w, squared * cosine)};
}

namespace detail {

/// The indices that reflect `head_on` form an arc, along which `t` runs from 0 to 1 and the edge
/// gets darker (Gulbrandsen 2014).
inline ComplexColor ior_on_arc(const Color& head_on, const Color& t) {
    const Color one(1), r = min_each(max_each(head_on, Color(0.01f)), Color(0.999f));
    const Color root = sqrt_each(r);
    const Color low = (one - r) / (one + r), high = min_each((one + root) / (one - root), Color(4));
    const Color n = low + (high - low) * t * t;
    return {n, sqrt_each((r * (n + one) * (n + one) - (n - one) * (n - one)) / (one - r))};
}

}  // namespace detail

/// The index that agrees with MetalFresnel head-on and, as nearly as one can, at 82 degrees.
inline ComplexColor metal_ior(const Color& head_on, const Color& edge_tint) {
    static const Table<16, 32> along_arc([](const auto& at) {
        constexpr float edge = 1.0f / 7;
        const Float wanted = MetalFresnel(Color(at[0]), Color(at[1])).at(edge).x;
        Float t = 0.5f;
        for (int halvings = 2; halvings < 12; ++halvings) {
            const auto [s, p] =
                conductor_amplitudes(edge, detail::ior_on_arc(Color(at[0]), Color(t)));
            t += copysign(1 / float(1 << halvings), 0.5f * (s.norm().x + p.norm().x) - wanted);
        }
        return t;
    });
    return detail::ior_on_arc(
        head_on, {along_arc.at({head_on.x, edge_tint.x}), along_arc.at({head_on.y, edge_tint.y}),
                  along_arc.at({head_on.z, edge_tint.z})});
}

}  // namespace matprev
