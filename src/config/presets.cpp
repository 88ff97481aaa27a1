#include "config/presets.h"

namespace matprev {

std::span<const Preset> presets() {
    static const std::vector<Preset> all{
        {.name = "studio",
         .zenith = {0.16f, 0.165f, 0.175f},
         .horizon = {0.035f, 0.037f, 0.043f},
         .nadir = {0.03f, 0.031f, 0.035f},
         .glows = {{-50, 42, 20, 16, 0.25f, {1.7f, 1.65f, 1.55f}},
                   {68, 14, 12, 26, 0.3f, {0.85f, 0.92f, 1.05f}},
                   {180, -14, 24, 24, 1, {0.075f, 0.08f, 0.09f}}},
         .key_lights = {{-50, 42, 12, {0.72f, 0.7f, 0.66f}}, {135, 32, 12, {0.26f, 0.28f, 0.32f}}}},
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
    };
    return all;
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    return names;
}

}  // namespace matprev
