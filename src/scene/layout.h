#pragma once

#include "mesh/mesh.h"
#include "spec/scene_spec.h"

namespace matprev {

/// An object in the scene's own coordinates, before the turntable moves it.
struct PlacedObject {
    Geometry geometry = Geometry::sphere;
    const Mesh* mesh = nullptr;
    Transform transform;
    bool backdrop = false, follows_camera = false;
};

/// Where things stand. None of it changes from frame to frame.
struct Layout {
    Transform camera;
    Double3 pivot;  ///< The turntable's axis rises through this point.
    std::optional<Transform> pedestal;
    double unit = 1;  ///< The length that becomes 1 in the kernel.
    double size = 2;  ///< The longest side of the box around the objects.
};

/// Places the pedestal and, unless the scene does, a camera that cuts nothing off at any angle.
Layout lay_out(const SceneSpec& scene, std::vector<PlacedObject> objects);

}  // namespace matprev
