#include "analysis/probe.h"

namespace matprev {
namespace {

Float3 in_plane(double degrees) {
    return Float3(Double3(std::sin(radians(degrees)), 0, std::cos(radians(degrees))));
}

}  // namespace

MaterialProbe::MaterialProbe(const KernelApi& kernel, const MaterialSpec& material,
                             const Assets& assets)
    : kernel_(kernel),
      owner_(assets.textures, ColorSpace::linear),
      material_(owner_.add(material)) {}

std::vector<Rgb> MaterialProbe::lobe(Float2 uv, double eye_degrees,
                                     std::span<const double> light_degrees) const {
    std::vector<Float3> directions(light_degrees.size());
    std::ranges::transform(light_degrees, directions.begin(), in_plane);
    std::vector<Rgb> response(directions.size());
    kernel_.respond({material_, uv, in_plane(-eye_degrees)}, directions, response.data());
    return response;
}

Albedo MaterialProbe::albedo(Float2 uv, double eye_degrees) const {
    return kernel_.albedo({material_, uv, in_plane(-eye_degrees)});
}

MaterialProbe::Peak MaterialProbe::highest_albedo() const {
    Peak peak;
    for (int place = 0; place < (material_.textured ? 32 : 1); ++place) {
        // Roberts's R2 sequence, which no regular tiling lines up with.
        const Float2 uv(float(std::fmod(0.5 + place * 0.7548777, 1)),
                        float(std::fmod(0.5 + place * 0.5698403, 1)));
        for (const double degrees : {0, 30, 60, 80}) {
            const auto [formula, rendered] = albedo(uv, degrees);
            const float value = max_component(formula);
            if (value > peak.albedo + 1e-3f)
                peak = {value, degrees, value > max_component(rendered) + 0.01f};
        }
    }
    return peak;
}

}  // namespace matprev
