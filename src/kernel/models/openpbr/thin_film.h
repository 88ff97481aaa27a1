#pragma once

#include "kernel/models/openpbr/conductor.h"

namespace matprev {

/// Interference in a film, by Airy's sum with each term integrated over the spectrum in closed
/// form (Belcour and Barla 2017).
class ThinFilm {
public:
    /// `eta` is relative to what lies above. The optical thickness is in micrometres of vacuum.
    ThinFilm(Float cosine, Float eta, Float optical_thickness)
        : inner_cosine_(refracted_cosine(cosine, eta)), top_(fresnel_amplitudes(cosine, eta)) {
        const Float path = 2 * optical_thickness * inner_cosine_;
        // The colour matching functions are Gaussians in wave number, and an even spectrum is
        // white.
        const Rgb x(2.6897f, -1.0221f, 0.0612f), y(-1.2759f, 1.9783f, -0.2245f),
            z(-0.4138f, 0.0438f, 1.1633f);
        add_gaussian(path, 1.6810f, 4.3278e-3f, x * 0.8462f);
        add_gaussian(path, 2.2399f, 4.5282e-3f, x * 0.1538f);
        add_gaussian(path, 1.7953f, 9.3046e-3f, y);
        add_gaussian(path, 2.2084f, 6.6121e-3f, z);
    }

    /// Each `eta` is relative to the film.
    Color over_dielectric(Float eta) const {
        const Vec2 bottom = fresnel_amplitudes(inner_cosine_, eta);
        return reflectance({Color(bottom.x), {}}, {Color(bottom.y), {}});
    }

    Color over_metal(const ComplexColor& eta) const {
        const auto [s, p] = conductor_amplitudes(inner_cosine_, eta);
        return reflectance(s, p);
    }

private:
    /// Adds one Gaussian's part in the colour of each spectrum exp(2 pi i m path / wavelength).
    void add_gaussian(Float path, float center, float half_variance, const Rgb& color) {
        const Vec2 turn = on_circle(center * path);
        const Float fade = exp(max(-half_variance * square(2 * pi * path), -9));
        // The order m has the phase of turn^m and the size fade^(m^2).
        Vec2 term{1, 0}, step = turn * fade;
        for (ComplexColor& fringe : fringes_) {
            term = {term.x * step.x - term.y * step.y, term.x * step.y + term.y * step.x};
            step = step * square(fade);
            fringe.real += Color(color) * term.x;
            fringe.imaginary += Color(color) * term.y;
        }
    }

    Color airy(Float top, const ComplexColor& bottom) const {
        const Float entering = 1 - square(top);
        const ComplexColor round_trip = bottom * -top;
        const Color returning =
            bottom.norm() * square(entering) / max_each(Color(1) - round_trip.norm(), Color(1e-6f));
        Color sum = Color(square(top)) + returning;
        ComplexColor term{(returning - Color(entering)) * 2, {}};
        for (const ComplexColor& fringe : fringes_) {
            term = term * round_trip;
            sum += (term * fringe).real;
        }
        return sum;
    }

    Color reflectance(const ComplexColor& bottom_s, const ComplexColor& bottom_p) const {
        const Color mean = (airy(top_.x, bottom_s) + airy(top_.y, bottom_p)) * 0.5f;
        return min_each(max_each(mean, Color()), Color(1));
    }

    Float inner_cosine_;
    Vec2 top_;
    std::array<ComplexColor, 3> fringes_;
};

}  // namespace matprev
