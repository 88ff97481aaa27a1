#pragma once

#include "scene/assets.h"
#include "scene/light_grid.h"

namespace matprev {

/// A scene's lights, with the environment's tables.
class Lighting {
public:
    Lighting(const SceneSpec& scene, const Assets& assets, Cache& cache);

    /// `to_kernel` takes the lights' coordinates to the kernel's, and scales uniformly.
    std::vector<LightView> lights(const Transform& to_kernel) const;
    EnvironmentView environment(const Transform& to_kernel) const;

private:
    /// The light's colour and intensity, in the colour space of the shading.
    Rgb power_of(const LightSpec& light) const;

    std::vector<LightSpec> specs_;
    bool gamma_;
    std::shared_ptr<const Texture> image_, irradiance_;
    std::shared_ptr<const LightGrid> grid_;
};

}  // namespace matprev
