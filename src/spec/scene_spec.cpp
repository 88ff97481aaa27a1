#include "spec/scene_spec.h"

#include <fmt/format.h>

#include <algorithm>

#include "json/table.h"

namespace matprev {
namespace {

constexpr std::array<std::string_view, 3> spin_names{"object", "camera", "lights"};
constexpr std::array<std::string_view, 2> up_names{"y", "z"};
constexpr size_t max_objects = 4096;

Double3 to_scale(const Node& node, const ValueType& /*type*/) {
    const Double3 scale = node.is(Node::Kind::number) ? Double3(to_number(node, any_number))
                                                      : to_triple(node, any_number);
    if (min_component(abs_each(scale)) < 1 / any_number.high) {
        node.fail("a scale of 0 leaves nothing to see", "use 1 to keep an axis as it is");
    }
    return scale;
}

struct ObjectDraft : ObjectSpec {
    Double3 position, degrees, scale{1};
    bool z_up = false;
    const LoadContext* context = nullptr;
};

void read_material(const Node& node, ObjectDraft& object, Problems& problems) {
    object.material = parse_material(node, *object.context, problems);
}

void read_named_materials(const Node& node, ObjectDraft& object, Problems& problems) {
    Fields named(node, problems);
    for (const Node& member : node.children) {
        named.with(member.key, [&](const Node& value) {
            object.named_materials.emplace(member.key,
                                           parse_material(value, *object.context, problems));
        });
    }
}

struct ObjectTables {
    using Spec = ObjectDraft;

    Table<Spec> geometry{{"shape", takes::choice(shape_names), "A built-in shape that spans -1..1.",
                          [](const Node& node, Spec& object, Problems& /*problems*/) {
                              object.shape = Shape(to_choice(node, shape_names));
                          }},
                         {"mesh", takes::text(), "A model: OBJ, glTF, GLB, FBX, PLY or STL.",
                          [](const Node& node, Spec& object, Problems& /*problems*/) {
                              object.mesh = to_path(node, object.context->disk);
                          }}};
    Table<Spec> mesh{
        {"up", &Spec::z_up, takes::choice(up_names), "The mesh's upward axis."},
        {"smooth", &Spec::smooth, takes::flag(),
         "Smooths faces that have neither normals nor a smoothing group."},
        {"materials",
         takes::other(
             R"({"type": "object", "additionalProperties": {"$ref": "#/$defs/material"}})"),
         "A mesh's materials, by their names in its file.", read_named_materials}};
    Table<Spec> round{{"segments", &Spec::segments, takes::integer({4, 1024}),
                       "Tessellates a sphere, ball or cloth."}};
    Table<Spec> common{
        {"position", &Spec::position, takes::triple(), "Applied after the scale and rotation."},
        {"rotation", &Spec::degrees, takes::triple(),
         "Degrees about Z, then X, then Y, written [x, y, z]."},
        {"scale", &Spec::scale,
         Reader<Double3>{takes::any_of({takes::number(), takes::triple()}), to_scale},
         "One number, or one for each axis."},
        {"backdrop", &Spec::backdrop, takes::flag(), "It does not turn, and framing ignores it."},
        {"material", takes::other(R"({"$ref": "#/$defs/material"})"),
         "A material, or the name of its file.", read_material}};
};

const ObjectTables& object_tables() {
    static const ObjectTables tables;
    return tables;
}

/// Scales, turns about Z, X and Y in that order as Unity does, and then moves.
Transform transform_of(const ObjectDraft& object) {
    const Double3& degrees = object.degrees;
    const Transform placement = translation(object.position) * rotation_y(degrees.y) *
                                rotation({1, 0, 0}, degrees.x) * rotation({0, 0, 1}, degrees.z) *
                                scaling(object.scale);
    return object.z_up ? placement * rotation({1, 0, 0}, -90) : placement;
}

ObjectSpec parse_object(const Node& node, const LoadContext& context, Problems& problems) {
    const ObjectTables& tables = object_tables();
    ObjectDraft object;
    object.context = &context;
    object.place = node.place.describe();
    Fields fields(node, problems);
    read_keys(fields, tables.geometry, object);
    const bool has_mesh = node.find("mesh") != nullptr;
    if ((node.find("shape") != nullptr) == has_mesh) {
        node.fail(
            has_mesh ? "the object has both a shape and a mesh" : "the object has no shape or mesh",
            R"(give it either "shape" (such as sphere or ball) or "mesh" (a model's file))");
    }
    if (has_mesh) {
        object.shape = Shape::mesh;
        read_keys(fields, tables.mesh, object);
    } else if (object.shape != Shape::plane && object.shape != Shape::cube) {
        read_keys(fields, tables.round, object);
    }
    read_keys(fields, tables.common, object);
    fields.reject_others(has_mesh ? "a mesh"
                                  : fmt::format("a {}", shape_names[size_t(object.shape)]));
    object.transform = transform_of(object);
    return object;
}

ValueType objects_type() {
    const auto& [geometry, mesh, round, common] = object_tables();
    return takes::list(
        takes::object(keys_of(geometry, mesh, round, common),
                      R"({"oneOf": [{"required": ["shape"]}, {"required": ["mesh"]}]})"),
        max_objects);
}

const Table<CameraSpec>& camera_table() {
    static const Table<CameraSpec> table{
        {"fov", &CameraSpec::fov_degrees, takes::number({0.01, 170}), "Vertical, in degrees."},
        {"position", &CameraSpec::position, takes::triple(),
         "Without it, the objects are framed automatically."},
        {"target", &CameraSpec::target, takes::triple(), "With a position: what it looks at."},
        {"zoom", &CameraSpec::zoom, takes::number({0.1, 100}),
         "Magnifies the middle of the picture."}};
    return table;
}

const Table<CameraSpec>& framing_table() {
    static const Table<CameraSpec> table{
        {"azimuth", &CameraSpec::azimuth_degrees, takes::number(),
         "Without a position: degrees anticlockwise from +Z."},
        {"elevation", &CameraSpec::elevation_degrees, takes::number({-89, 89}),
         "Without a position: degrees above the horizon."}};
    return table;
}

CameraSpec parse_camera(const Node& node, Problems& problems) {
    CameraSpec camera;
    Fields fields(node, problems);
    read_keys(fields, camera_table(), camera);
    const bool placed = node.find("position") != nullptr;
    if (!placed) read_keys(fields, framing_table(), camera);
    problems.attempt([&] {
        if (!camera.target) return;
        const Node& target = *node.find("target");
        if (!placed)
            target.fail("a target needs a position", R"(add "position", or remove "target")");
        if (camera.target == camera.position)
            target.fail("the camera is at its own target", "move one of them");
    });
    fields.reject_others(placed ? "a camera with a position" : "the camera");
    return camera;
}

const Table<TurntableSpec>& turntable_table() {
    static const Table<TurntableSpec> table{
        {"frames", &TurntableSpec::frames, takes::integer({1, 100000}), "In one full turn."},
        {"spin", &TurntableSpec::spin, takes::choice(spin_names), "What turns."},
        {"pivot", &TurntableSpec::pivot, takes::triple(), "A point on the vertical axis."}};
    return table;
}

TurntableSpec parse_turntable(const Node& node, Problems& problems) {
    TurntableSpec turntable;
    Fields fields(node, problems);
    read_keys(fields, turntable_table(), turntable);
    fields.reject_others("\"turntable\"");
    turntable.frames_given = node.find("frames") != nullptr;
    return turntable;
}

struct SceneDraft : SceneSpec {
    double light_rotation_degrees = 0;
    const LoadContext* context = nullptr;
};

void read_objects(const Node& list, SceneDraft& scene, Problems& problems) {
    for (const Node& node : to_list(list, max_objects))
        problems.attempt(
            [&] { scene.objects.push_back(parse_object(node, *scene.context, problems)); });
}

void read_caption(const Node& node, SceneDraft& scene, Problems& /*problems*/) {
    if (!node.is(Node::Kind::flag)) scene.caption = to_text(node);
}

/// Sets `member` to what `parse` makes of a section.
template <class Member, class Parse>
Key<SceneDraft>::Read section(Member member, Parse parse) {
    return [=](const Node& node, SceneDraft& scene, Problems& problems) {
        if constexpr (std::is_invocable_v<Parse, const Node&, Problems&>) {
            scene.*member = parse(node, problems);
        } else {
            scene.*member = parse(node, scene.context->disk, problems);
        }
    };
}

const Table<SceneDraft>& scene_table() {
    using Spec = SceneDraft;
    static const Table<Spec> table{
        {"objects", objects_type(), "Shapes and meshes, with their materials.", read_objects},
        {"lights", lights_type(), "Without them, the scene gets the studio's.",
         section(&Spec::lights, parse_lights)},
        {"camera", takes::object(keys_of(camera_table(), framing_table())),
         "Where the scene is seen from.", section(&Spec::camera, parse_camera)},
        {"render", render_settings_type(), "How the picture is made.",
         section(&Spec::render, parse_render_settings)},
        {"turntable", takes::object(keys_of(turntable_table())), "How the scene turns.",
         section(&Spec::turntable, parse_turntable)},
        {"light_rotation", &Spec::light_rotation_degrees, takes::number(),
         "Turns all the lights anticlockwise about +Y, in degrees."},
        {"material_units", &Spec::material_units, takes::number({1e-9, 1e9}),
         "How many of a material's length units make one of the scene's."},
        {"pedestal", &Spec::pedestal, takes::flag(), "Puts a chequered disc under the objects."},
        {"reference_balls", &Spec::reference_balls, takes::flag(),
         "Adds a grey and a chrome ball."},
        {"shadow_catcher", &Spec::shadow_catcher, takes::flag(),
         "Keeps the shadow on a transparent background."},
        {"caption", takes::any_of({takes::flag(), takes::text()}),
         "Text for the corner of a PNG or an animation; true gives the input's name.",
         read_caption}};
    return table;
}

void turn_lights(SceneDraft& scene) {
    const Double3 pivot = scene.turntable.pivot.value_or(scene.camera.target.value_or(Double3()));
    const Transform turn = rotation_y(scene.light_rotation_degrees);
    for (LightSpec& light : scene.lights) {
        const Double3 place = light.frame.origin;
        light.frame = turn * light.frame;
        light.frame.origin = pivot + turn.point(place - pivot);
    }
}

/// Keys that materials have too.
const Table<SceneDraft>& notes_table() {
    const auto check = [](const Node& node, SceneDraft& /*scene*/, Problems& /*problems*/) {
        to_text(node);
    };
    static const Table<SceneDraft> table{
        {"description", takes::text(), "Free text.", check},
        {"$schema", takes::text(), "This schema's file, for editors.", check}};
    return table;
}

}  // namespace

double CameraSpec::zoomed_fov_degrees() const {
    if (zoom == 1) return fov_degrees;
    return 2 * std::atan(std::tan(radians(fov_degrees / 2)) / zoom) / radians(1.0);
}

bool SceneSpec::uses_stage() const {
    return pedestal || sized_like_ball ||
           std::ranges::count(objects, Shape::ball, &ObjectSpec::shape) > 0 ||
           std::ranges::count(lights, &presets().front(), &LightSpec::preset) > 0;
}

bool is_scene_key(std::string_view key) {
    return std::ranges::any_of(scene_table(),
                               [&](const Key<SceneDraft>& row) { return row.info.name == key; });
}

ValueType scene_type() {
    return takes::object(keys_of(scene_table(), notes_table()), R"({"required": ["objects"]})");
}

SceneSpec parse_scene(const Node& root, const LoadContext& context) {
    SceneDraft scene;
    scene.context = &context;
    Problems problems;
    Fields fields(root, problems);
    problems.attempt([&] {
        if (root.find("objects") == nullptr)
            root.fail("the scene has no objects", R"(add "objects": [{"shape": "sphere"}])");
    });
    // An effort that is left out is a choice too.
    scene.render =
        parse_render_settings(Node::make(Node::Kind::object, root.place), context.disk, problems);
    read_keys(fields, scene_table(), scene);
    read_keys(fields, notes_table(), scene);
    fields.reject_others("a scene");
    problems.throw_if_any();

    if (scene.light_rotation_degrees != 0) turn_lights(scene);
    if (scene.shadow_catcher) scene.render.background = Background::transparent;
    const auto is_rect = [](const LightSpec& light) { return light.type == LightType::rect; };
    if (scene.render.shading == Shading::forward && std::erase_if(scene.lights, is_rect) > 0) {
        context.warnings.push_back(fmt::format(
            "{}: rect lights give no light under forward shading", root.place.source->name));
    }
    return scene;
}

}  // namespace matprev
