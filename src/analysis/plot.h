#pragma once

#include "analysis/probe.h"

namespace matprev {

/// What a plot shows of one material, as luminance.
struct Curves {
    static constexpr double lobe_step_degrees = 0.25, albedo_step_degrees = 2;

    std::string label;
    /// For each angle of the eye, R with the light from -180 to 180 degrees.
    std::vector<std::vector<float>> lobes{};
    /// With the eye from 0 to nearly 90 degrees.
    std::vector<float> formula_albedo{}, rendered_albedo{};
};

Curves measure_curves(const MaterialProbe& probe, std::string label, Float2 uv,
                      std::span<const double> eye_degrees);

inline constexpr size_t max_plotted_materials = 8;

/// A polar plot for each angle of the eye, and one of the albedo.
std::string plot_as_svg(std::span<const Curves> materials, std::span<const double> eye_degrees);

}  // namespace matprev
