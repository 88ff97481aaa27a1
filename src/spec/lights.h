#pragma once

#include "base/transform.h"
#include "spec/material.h"
#include "spec/presets.h"

namespace matprev {

enum class LightType : uint8_t { environment, ambient, directional, point, spot, rect };

struct LightSpec {
    LightType type = LightType::directional;
    Rgb color{1};
    double intensity = 1;
    Transform frame;  ///< Light travels along -Z. For an environment, its rotation.
    Float2 size{1, 1};
    double angle_degrees = 30, inner_angle_degrees = 0;  ///< A spot's full cone, and its even part.
    double shadow_angle_degrees = 0;
    std::optional<TextureSpec> image;
    const Preset* preset = nullptr;
};

ValueType lights_type();

/// Validates the `lights` list. A preset adds its key lights to the result.
std::vector<LightSpec> parse_lights(const Node& list, Disk& disk, Problems& problems);

}  // namespace matprev
