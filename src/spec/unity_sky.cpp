// O'Neil 2005, "Accurate Atmospheric Scattering" (GPU Gems 2, chapter 16), with the constants of
// Unity's default skybox. Lengths are in radii of the planet.
#include "spec/unity_sky.h"

#include <cmath>

namespace matprev {
namespace {

constexpr Float3 sun(0.3214f, 0.7660f, 0.5567f);
constexpr float sun_brightness = 20, exposure = 1.3f;
constexpr Rgb wavelengths(0.65f, 0.57f, 0.475f), ground_srgb(0.369f, 0.349f, 0.341f);
constexpr float mie = 0.001f;
constexpr float atmosphere = 0.025f, scale_height = atmosphere / 4;
constexpr float eye_height = 1e-4f;
/// The sines below the horizon between which sky turns to ground. Unity blends across a row of its
/// sky's triangles, so these are measured from its pictures.
constexpr float blend_start = 0.017f, blend_end = 0.053f;

Rgb rayleigh() {
    const Rgb squared = wavelengths * wavelengths;
    return Rgb(0.0025f) / (squared * squared);
}

/// O'Neil's fit of the air along a ray from the ground, by the cosine of its zenith angle.
float air_mass(float cosine) {
    const float x = 1 - cosine;
    return std::exp(-0.00287f + x * (0.459f + x * (3.83f + x * (-6.8f + x * 5.25f)))) / 4;
}

Rgb transmittance(float air) {
    const Rgb depth = (rayleigh() + Rgb(mie)) * (4 * pi * max(air, 0.0f));
    return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
}

/// Single scattering, by the midpoint rule with two steps.
Rgb sky(const Float3& ray) {
    const Float3 eye(0, 1 + eye_height, 0);
    const auto density = [](const Float3& at) { return std::exp((1 - length(at)) / scale_height); };
    const float reach = sqrt(square(1 + atmosphere) - 1 + square(ray.y)) - ray.y;
    Rgb sum;
    for (const float share : {0.25f, 0.75f}) {
        const Float3 at = eye + ray * (reach * share), up = normalize(at);
        const float air = density(eye) * air_mass(ray.y) +
                          density(at) * (air_mass(dot(sun, up)) - air_mass(dot(ray, up)));
        sum += transmittance(air) * (density(at) * reach / 2 / atmosphere);
    }
    return sum * rayleigh() * (sun_brightness * 0.75f * (1 + square(dot(sun, ray))));
}

/// Its own colour, and the haze in front of it.
Rgb ground(float sine) {
    const float air = eye_height / max(sine, blend_end) / atmosphere;
    return (decode_srgb(ground_srgb) + (rayleigh() + Rgb(mie)) * (sun_brightness * air / 2)) *
           transmittance(air_mass(sun.y));
}

}  // namespace

Rgb unity_sky(const Float3& direction) {
    const Rgb above = sky(normalize(Float3(direction.x, max(direction.y, 1e-6f), direction.z)));
    const float share = saturate((-direction.y - blend_start) / (blend_end - blend_start));
    return mix(above, ground(-direction.y), share) * exposure;
}

}  // namespace matprev
