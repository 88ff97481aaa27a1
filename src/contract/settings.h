#pragma once

#include <cstdint>

#include "base/color.h"

namespace matprev {

enum class Shading : uint8_t { path, forward };
enum class ColorSpace : uint8_t { linear, gamma };
enum class PixelFilter : uint8_t { gaussian, tent, box };
enum class Background : uint8_t { environment, transparent, color };

/// The `render` section of a scene.
struct RenderSettings {
    int width = 512, height = 512;
    int samples = 64;
    uint32_t max_bounces = 6;  ///< 0 is direct light only.
    uint32_t seed = 0;
    Shading shading = Shading::path;
    ColorSpace color_space = ColorSpace::linear;
    PixelFilter filter = PixelFilter::gaussian;
    Background background = Background::environment;
    Rgb background_color;
    bool shadows = false;  ///< For forward shading; paths are always shadowed.
    bool exact = false;
};

}  // namespace matprev
