#pragma once

#include <cstdint>

#include "base/cache.h"
#include "image/image.h"

namespace matprev {

/// An environment image as a light: see `grid` and `squares` in EnvironmentView.
struct LightGrid {
    Image cells;
    std::vector<uint32_t> squares;  ///< Empty when the image is too even to be worth aiming at.

    std::vector<Rgba> open_sky;  ///< OpenSky::irradiance, for radiance up to `cap`.
    float cap = 0;
    float sun = 0;  ///< As in EnvironmentView.

    size_t bytes() const { return bytes_of(cells.pixels) + bytes_of(squares); }
};

/// `max_height` is a power of two.
LightGrid build_light_grid(const Image& environment, int max_height);

}  // namespace matprev
