#pragma once

#include "contract/kernel_api.h"
#include "scene/materials.h"

namespace matprev {

/// Measures a material on a flat surface. Angles are from the normal, in the plane that holds the
/// u axis; the eye is at a negative angle's side, so its mirror direction is at the positive one.
class MaterialProbe {
public:
    /// `assets` holds the material's textures.
    MaterialProbe(const KernelApi& kernel, const MaterialSpec& material, const Assets& assets);

    /// R for a light at each of the angles.
    std::vector<Rgb> lobe(Float2 uv, double eye_degrees,
                          std::span<const double> light_degrees) const;
    Albedo albedo(Float2 uv, double eye_degrees) const;

    struct Peak {
        float albedo = 0;
        double eye_degrees = 0;
        bool is_scaled_down = false;  ///< By the energy rule of path shading.
    };
    /// The highest albedo of the formula in any channel, over a few angles and places.
    Peak highest_albedo() const;

private:
    const KernelApi& kernel_;
    Materials owner_;
    MaterialView material_;
};

}  // namespace matprev
