#pragma once

#include "image/image.h"

// For each normal, the mean of an environment's radiance above it, weighted by the cosine.
namespace matprev {

/// As a latitude-longitude image.
Image convolve_irradiance(const Image& environment);

/// As OpenSky lays it out. The environment's sides are multiples of 64 and 32.
std::vector<Rgba> tabulate_open_sky(const Image& environment, float cap);

}  // namespace matprev
