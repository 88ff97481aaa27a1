#pragma once

#include "kernel/models/openpbr/fresnel.h"

namespace matprev {

/// Interference in a film, by Airy's sum with each term integrated over the spectrum in closed
/// form (Belcour and Barla 2017).
class ThinFilm {
public:
    ThinFilm(Float cosine, Float eta, Float micrometres)
        : eta_(eta),
          inner_cosine_(refracted_cosine(cosine, eta)),
          top_(fresnel_amplitudes(cosine, eta)) {
        for (size_t order = 0; order < fringes_.size(); ++order)
            fringes_[order] = fringe(float(2 * order + 2) * eta * micrometres * inner_cosine_);
    }

    Color over_dielectric(Float eta) const {
        const Vec2 bottom = fresnel_amplitudes(inner_cosine_, eta / eta_);
        return reflectance(Color(bottom.x), Color(bottom.y));
    }

    /// The metal is taken to turn the phase by half a wave, as a perfect conductor does.
    Color over_metal(const MetalFresnel& metal) const {
        const Color energy = min_each(metal.at(inner_cosine_), Color(1));
        const Color bottom = -Color(sqrt(energy.x), sqrt(energy.y), sqrt(energy.z));
        return reflectance(bottom, bottom);
    }

private:
    /// The colour of the spectrum cos(2 pi path / wavelength). The colour matching functions are
    /// Gaussians in wave number, and an even spectrum is white.
    static Color fringe(Float path_micrometres) {
        const Float phase = 2 * pi * path_micrometres;
        const auto gaussian = [&](float center, float half_variance) {
            return cos(center * phase) * exp(max(-half_variance * square(phase), -80));
        };
        const Vec3 xyz(mix(gaussian(1.6810f, 4.3278e-3f), gaussian(2.2399f, 4.5282e-3f), 0.1538f),
                       gaussian(1.7953f, 9.3046e-3f), gaussian(2.2084f, 6.6121e-3f));
        return {dot(xyz, Vec3(2.6897f, -1.2759f, -0.4138f)),
                dot(xyz, Vec3(-1.0221f, 1.9783f, 0.0438f)),
                dot(xyz, Vec3(0.0612f, -0.2245f, 1.1633f))};
    }

    Color airy(Float top, const Color& bottom) const {
        const Float entering = 1 - square(top);
        const Color round_trip = bottom * -top;
        const Color returning = bottom * bottom * square(entering) /
                                max_each(Color(1) - round_trip * round_trip, Color(1e-6f));
        Color sum = Color(square(top)) + returning;
        Color term = (returning - Color(entering)) * 2;
        for (const Color& colors : fringes_) {
            term = term * round_trip;
            sum += term * colors;
        }
        return sum;
    }

    Color reflectance(const Color& bottom_s, const Color& bottom_p) const {
        const Color mean = (airy(top_.x, bottom_s) + airy(top_.y, bottom_p)) * 0.5f;
        return min_each(max_each(mean, Color()), Color(1));
    }

    Float eta_, inner_cosine_;
    Vec2 top_;
    std::array<Color, 2> fringes_;
};

}  // namespace matprev
