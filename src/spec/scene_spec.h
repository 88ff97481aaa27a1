#pragma once

#include <map>

#include "spec/lights.h"
#include "spec/material.h"
#include "spec/render_settings.h"

namespace matprev {

enum class Shape : uint8_t { sphere, plane, ball, cube, cloth, mesh };
inline constexpr std::array<std::string_view, 5> shape_names{"sphere", "plane", "ball", "cube",
                                                             "cloth"};

/// Counts the designs of the built-in stage: the `studio` preset, the ball and the pedestal.
/// Pictures carry it, so that a test can tell why a reference is out of date.
inline constexpr int stage_version = 2;

/// The height of the ball in a material's units of length. Libraries give centimetres.
inline constexpr double ball_size = 10;

struct ObjectSpec {
    Shape shape = Shape::sphere;
    fs::path mesh;
    std::string place;  ///< Where it is described, for messages.
    Transform transform;
    int segments = 0;       ///< Around a round shape; 0 leaves it to the material.
    bool smooth = false;    ///< Smooths the faces of a mesh that have no normals or group.
    bool backdrop = false;  ///< Is neither framed nor turned.
    std::optional<MaterialSpec> material;
    std::map<std::string, MaterialSpec> named_materials;  ///< By the mesh's `usemtl` names.
};

struct CameraSpec {
    std::optional<Double3> position, target;
    double fov_degrees = 28;
    double azimuth_degrees = 0, elevation_degrees = 20;  ///< Used when there is no position.
    double zoom = 1;

    /// What the picture spans. Framing goes by `fov_degrees`.
    double zoomed_fov_degrees() const;
};

enum class Spin : uint8_t { object, camera, lights };

struct TurntableSpec {
    int frames = 36;
    bool frames_given = false;
    Spin spin = Spin::object;
    std::optional<Double3> pivot;

    double degrees_at(int frame) const { return 360.0 * (frame - 1) / frames; }
};

struct SceneSpec {
    std::vector<ObjectSpec> objects;
    std::vector<LightSpec> lights;
    bool pedestal = false, reference_balls = false;
    bool shadow_catcher = false;   ///< An unseen ground, in place of any pedestal.
    double material_units = 1;     ///< How many of a material's units of length make one here.
    bool sized_like_ball = false;  ///< The objects' size gives the material's units instead.
    CameraSpec camera;
    PictureSettings render;
    TurntableSpec turntable;
    std::string caption;  ///< Written on displayed pictures.

    /// Whether the picture depends on `stage_version`.
    bool uses_stage() const;
};

bool is_scene_key(std::string_view key);

/// The keys of a scene and of all its parts, apart from materials.
ValueType scene_type();

/// Validates a scene whose materials have been expanded, and throws all its faults together.
SceneSpec parse_scene(const Node& root, const LoadContext& context);

}  // namespace matprev
