#include "spec/presets.h"

#include "spec/unity_sky.h"

namespace matprev {

std::span<const Preset> presets() {
    static const std::vector<Preset> all{
        // A white Lambert surface shows about 1 where it is brightest. The key light stands against
        // the dark ceiling, where the haze of a nearly smooth surface shows. The dark panels give
        // glass and metal an outline, and the window at the back lights what is translucent.
        {.name = "studio",
         .zenith = Rgb(0.03f),
         .horizon = Rgb(0.46f),
         .nadir = Rgb(0.52f),
         .key_lights = {{-50, 48, 22, Rgb(0.52f)}},
         .panels = {{-104, 28, 48, 50, 1, 1, 1.5f},
                    {2, 23, 54, 40, 3, 2, 1.4f},
                    {84, 22, 40, 40, 1, 1, 0.04f},
                    {152, 36, 72, 64, 3, 3, 1.1f},
                    {-150, 24, 26, 42, 1, 1, 0.04f}}},
        {.name = "daylight",
         .zenith = {0.15f, 0.24f, 0.46f},
         .horizon = {0.42f, 0.5f, 0.6f},
         .nadir = {0.16f, 0.155f, 0.14f},
         .glows = {{-42, 50, 30, 30, 1, {0.6f, 0.55f, 0.42f}}},
         .key_lights = {{-42, 50, 1.5f, {0.82f, 0.76f, 0.64f}}}},
        {.name = "sunset",
         .zenith = {0.08f, 0.12f, 0.26f},
         .horizon = {0.3f, 0.18f, 0.2f},
         .nadir = {0.03f, 0.026f, 0.04f},
         .glows = {{62, 8, 55, 22, 1, {1.3f, 0.55f, 0.16f}}},
         .key_lights = {{62, 17, 3, {0.95f, 0.58f, 0.27f}}}},
        {.name = "overcast",
         .zenith = {0.92f, 0.94f, 0.97f},
         .horizon = {0.42f, 0.43f, 0.45f},
         .nadir = {0.2f, 0.2f, 0.2f},
         .glows = {{-40, 50, 35, 35, 1, {1.1f, 1.07f, 1}}},
         .key_lights = {}},
        // A new Unity scene's light and sky, as its camera sees them.
        {.name = "unity", .key_lights = {{30, 50, 0, {1, 0.9047f, 0.6724f}}}, .sky = unity_sky},
    };
    return all;
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    return names;
}

}  // namespace matprev
