#pragma once

#include "config/scene_spec.h"
#include "scene/light_grid.h"
#include "scene/texture.h"

namespace matprev {

/// A scene's lights, with the environment's tables.
class Lighting {
public:
    /// `image` is the decoded image of the environment light, if it names one.
    Lighting(const SceneSpec& scene, Image image);

    /// `to_kernel` takes the lights' coordinates to the kernel's, and scales uniformly.
    std::vector<LightView> lights(const Transform& to_kernel) const;
    EnvironmentView environment(const Transform& to_kernel) const;

private:
    /// The light's colour and intensity, in the colour space of the shading.
    Rgb power_of(const LightSpec& light) const;

    std::vector<LightSpec> specs_;
    bool gamma_;
    Texture image_, irradiance_;
    LightGrid grid_;
};

}  // namespace matprev
