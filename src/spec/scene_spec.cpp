#include "spec/scene_spec.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "spec/render_settings.h"

namespace matprev {
namespace {

constexpr std::array<std::string_view, 3> shape_names{"sphere", "plane", "ball"};
constexpr std::array<std::string_view, 3> spin_names{"object", "camera", "lights"};
constexpr std::array<std::string_view, 2> up_names{"y", "z"};
constexpr size_t max_objects = 4096;

Double3 to_scale(const Node& node) {
    const Double3 scale = node.is(Node::Kind::number) ? Double3(to_number(node, any_number))
                                                      : to_triple(node, any_number);
    if (min_component(abs_each(scale)) < 1 / any_number.high) {
        node.fail("a scale of 0 leaves nothing to see", "use 1 to keep an axis as it is");
    }
    return scale;
}

/// Scales, turns about Z, X and Y in that order as Unity does, and then moves.
Transform read_transform(Fields& fields) {
    Double3 position, degrees, scale(1);
    fields.read("position", position, to_triple, any_number);
    fields.read("rotation", degrees, to_triple, any_number);
    fields.read("scale", scale, to_scale);
    return translation(position) * rotation_y(degrees.y) * rotation({1, 0, 0}, degrees.x) *
           rotation({0, 0, 1}, degrees.z) * scaling(scale);
}

ObjectSpec parse_object(const Node& node, const LoadContext& context, Problems& problems) {
    ObjectSpec object;
    object.place = node.place.describe();
    Fields fields(node, problems);
    const bool has_shape = fields.read("shape", object.shape, to_choice, shape_names);
    const bool has_mesh = fields.read("mesh", object.mesh, to_path, context.disk);
    if (has_shape == has_mesh) {
        node.fail(
            has_mesh ? "the object has both a shape and a mesh" : "the object has no shape or mesh",
            R"(give it either "shape" (sphere, plane or ball) or "mesh" (an OBJ file))");
    }
    bool z_up = false;
    if (has_mesh) {
        fields.read("up", z_up, to_choice, up_names);
        object.shape = Shape::mesh;
        fields.read("smooth", object.smooth, to_flag);
        fields.with("materials", [&](const Node& by_name) {
            Fields named(by_name, problems);
            for (const Node& member : by_name.children) {
                named.with(member.key, [&](const Node& value) {
                    object.named_materials.emplace(member.key,
                                                   parse_material(value, context, problems));
                });
            }
        });
    } else if (object.shape != Shape::plane) {
        fields.read("segments", object.segments, to_integer, Range{4, 1024});
    }
    object.transform = read_transform(fields);
    if (z_up) object.transform = object.transform * rotation({1, 0, 0}, -90);
    fields.read("backdrop", object.backdrop, to_flag);
    fields.with("material", [&](const Node& value) {
        object.material = parse_material(value, context, problems);
    });
    fields.reject_others(has_mesh ? "a mesh"
                                  : fmt::format("a {}", shape_names[size_t(object.shape)]));
    return object;
}

CameraSpec parse_camera(const Node& node, Problems& problems) {
    CameraSpec camera;
    Fields fields(node, problems);
    fields.read("fov", camera.fov_degrees, to_number, Range{0.01, 170});
    const bool placed = fields.read("position", camera.position, to_triple, any_number);
    fields.with("target", [&](const Node& target) {
        camera.target = to_triple(target, any_number);
        if (!placed)
            target.fail("a target needs a position", R"(add "position", or remove "target")");
        if (camera.target == camera.position)
            target.fail("the camera is at its own target", "move one of them");
    });
    if (!placed) {
        fields.read("azimuth", camera.azimuth_degrees, to_number, any_number);
        fields.read("elevation", camera.elevation_degrees, to_number, Range{-89, 89});
    }
    fields.reject_others(placed ? "a camera with a position" : "the camera");
    return camera;
}

TurntableSpec parse_turntable(const Node& node, Problems& problems) {
    TurntableSpec turntable;
    Fields fields(node, problems);
    turntable.frames_given = fields.read("frames", turntable.frames, to_integer, Range{1, 100000});
    fields.read("spin", turntable.spin, to_choice, spin_names);
    fields.read("pivot", turntable.pivot, to_triple, any_number);
    fields.reject_others("\"turntable\"");
    return turntable;
}

}  // namespace

bool is_scene_key(std::string_view key) {
    constexpr std::array<std::string_view, 9> keys{
        "objects",  "lights",          "camera",         "render",        "turntable",
        "pedestal", "reference_balls", "shadow_catcher", "material_units"};
    return contains(keys, key);
}

SceneSpec parse_scene(const Node& root, const LoadContext& context) {
    SceneSpec scene;
    Problems problems;
    Fields fields(root, problems);
    const bool has_objects = fields.with("objects", [&](const Node& list) {
        for (const Node& node : to_list(list, max_objects)) {
            problems.attempt(
                [&] { scene.objects.push_back(parse_object(node, context, problems)); });
        }
    });
    if (!has_objects) {
        problems.attempt([&] {
            root.fail("the scene has no objects", R"(add "objects": [{"shape": "sphere"}])");
        });
    }
    fields.with("lights", [&](const Node& node) {
        scene.lights = parse_lights(node, context.disk, problems);
    });
    fields.with("camera", [&](const Node& node) { scene.camera = parse_camera(node, problems); });
    fields.with("render", [&](const Node& node) {
        scene.render = parse_render_settings(node, context.disk, problems);
    });
    fields.with("turntable",
                [&](const Node& node) { scene.turntable = parse_turntable(node, problems); });
    fields.read("material_units", scene.material_units, to_number, Range{1e-9, 1e9});
    fields.read("pedestal", scene.pedestal, to_flag);
    fields.read("reference_balls", scene.reference_balls, to_flag);
    fields.read("shadow_catcher", scene.shadow_catcher, to_flag);
    for (const std::string_view key : {"description", "$schema"}) fields.with(key, to_text);
    fields.reject_others("a scene");
    problems.throw_if_any();

    if (scene.shadow_catcher) scene.render.background = Background::transparent;
    const auto is_rect = [](const LightSpec& light) { return light.type == LightType::rect; };
    if (scene.render.shading == Shading::forward && std::erase_if(scene.lights, is_rect) > 0) {
        context.warnings.push_back(fmt::format(
            "{}: rect lights give no light under forward shading", root.place.source->name));
    }
    return scene;
}

}  // namespace matprev
