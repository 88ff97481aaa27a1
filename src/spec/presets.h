#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/color.h"

// The built-in environments. Angles are in degrees, as `direction_at` takes them; the automatic
// camera stands at azimuth 0.
namespace matprev {

/// A bright oval in the sky, with an edge that fades over `softness` of its radius.
struct Glow {
    float azimuth, elevation;
    float half_width, half_height, softness;
    Rgb radiance;
};

/// A window or a soft box, between two meridians and two parallels, with dark bars between its
/// panes.
struct Panel {
    float azimuth, elevation;
    float width, height;
    int columns, rows;
    float radiance;
};

/// A directional light. The classic models show their wrap and highlights only under such lights.
struct KeyLight {
    float azimuth, elevation;
    float shadow_angle;
    Rgb color;
};

struct Preset {
    std::string_view name;
    Rgb zenith{}, horizon{}, nadir{};
    std::vector<Glow> glows{};
    std::vector<KeyLight> key_lights;
    std::vector<Panel> panels{};  ///< A preset that has any is a room, with a chequered floor.
    Rgb (*sky)(const Float3& direction) = nullptr;  ///< In place of the gradient.
};

/// The first is the default.
std::span<const Preset> presets();
std::vector<std::string_view> preset_names();

}  // namespace matprev
