#include "import/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "import/extends.h"
#include "import/hlsl/shader_material.h"
#include "import/materialx/materialx.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

/// Anything else is taken for the name of a preset.
bool is_image(const fs::path& environment) { return environment.has_extension(); }

Node list_of(Node item) {
    Node list = Node::make(Kind::array, item.place);
    list.children.push_back(std::move(item));
    return list;
}

/// The `lights` of a preset's name or an image file.
Node lights_of(const std::string& environment, const Place& place) {
    Node light = Node::make(Kind::object, place);
    light.set("type", Node::make(Kind::text, place, "environment"));
    light.set(is_image(environment) ? "image" : "preset",
              Node::make(Kind::text, place, environment));
    return list_of(light);
}

/// A scene that shows `object` on the pedestal.
Node studio_around(Node object, const Stage& stage) {
    const Place place = object.place;
    if (!stage.mesh.empty())
        object.set("mesh", Node::make(Kind::text, Place::named("--mesh"), stage.mesh));
    if (const Node* mesh = object.find("mesh"); mesh != nullptr && is_usually_z_up(mesh->text))
        object.set("up", Node::make(Kind::text, place, "z"));
    if (!stage.shape.empty())
        object.set("shape", Node::make(Kind::text, Place::named("--shape"), stage.shape));
    if (object.find("mesh") == nullptr && stage.shape.empty())
        object.set("shape", Node::make(Kind::text, place, "ball"));
    if (stage.shape == "cube") object.set("rotation", parse_option_value("[0, -30, 0]", place));

    Node scene = Node::make(Kind::object, place);
    scene.set("objects", list_of(std::move(object)));
    scene.set("pedestal", parse_option_value("true", place));
    return scene;
}

/// What depends on the objects as the overrides have left them.
void apply_studio_defaults(const Node& root, SceneSpec& scene) {
    const auto all_are = [&](Shape shape) {
        return std::ranges::all_of(scene.objects,
                                   [&](const auto& one) { return one.shape == shape; });
    };
    const Node* camera = root.find("camera");
    if (all_are(Shape::plane) && (camera == nullptr || camera->find("elevation") == nullptr))
        scene.camera.elevation_degrees = 55;

    if (root.find("material_units") != nullptr) return;
    if (std::ranges::count(scene.objects, Shape::mesh, &ObjectSpec::shape) == 0) {
        scene.material_units = ball_size / 2;
    } else {
        // A model's own materials are in its own units.
        scene.sized_like_ball = std::ranges::all_of(
            scene.objects, [](const ObjectSpec& one) { return one.material.has_value(); });
    }
}

/// Turns a `caption` of true into the name of the input, or of the material picked from it.
void name_caption(const fs::path& input, Disk& disk, Node& scene) {
    const Node* caption = scene.find("caption");
    if (caption == nullptr || !caption->is(Kind::flag) || !to_flag(*caption)) return;
    const auto [file, part] = split_name(input, disk);
    const fs::path whole = fs::absolute(file).lexically_normal();
    const fs::path name = whole.has_filename() ? whole.stem() : whole.parent_path().filename();
    scene.set("caption",
              Node::make(Kind::text, caption->place, part.empty() ? name.string() : part));
}

bool is_scene(const Node& root) {
    if (root.find("objects") != nullptr) return true;
    return root.find("model") == nullptr && root.find("extends") == nullptr &&
           std::ranges::any_of(root.children, is_scene_key, &Node::key);
}

void flatten(const Node& node, const std::string& key, InputValues& values) {
    if (node.key == "description" || node.key == "$schema" || key == "render.seed") return;
    const auto is_number = [](const Node& item) { return item.is(Kind::number); };
    if (node.is(Kind::array) && std::ranges::all_of(node.children, is_number)) {
        std::vector<double> numbers(node.children.size());
        std::ranges::transform(node.children, numbers.begin(), &Node::number);
        values[key] = fmt::format("[{}]", fmt::join(numbers, ", "));
    } else if (node.is(Kind::array) || node.is(Kind::object)) {
        for (size_t i = 0; i < node.children.size(); ++i) {
            const std::string step =
                node.is(Kind::array) ? std::to_string(i) : excerpt(node.children[i].key);
            flatten(node.children[i], key.empty() ? step : fmt::format("{}.{}", key, step), values);
        }
    } else {
        values[key] = node.describe();
    }
}

}  // namespace

Document load_document(const Request& request, const LoadContext& context) {
    const fs::path& file = request.file;
    const Stage& stage = request.stage;
    const Place place = Place::named(file.string());
    Document document;

    Node scene;
    bool in_studio = true;
    if (Node object = Node::make(Kind::object, place); !request.content && is_model(file)) {
        if (!stage.mesh.empty())
            object.fail("the input is a mesh already",
                        "to use --mesh, give a material as the input");
        object.set("mesh", Node::make(Kind::text, place, file.string()));
        scene = studio_around(object, stage);
    } else {
        scene = request.content ? *request.content : load_input(file, context);
        in_studio = !is_scene(scene);
        if (in_studio) {
            object.set("material", scene);
            scene = studio_around(object, stage);
        } else if (!stage.shape.empty() || !stage.mesh.empty()) {
            object.fail("--shape and --mesh apply to a material, and this is a scene",
                        "change the scene with --set, as in --set objects.0.shape=ball");
        }
    }

    if (!stage.environment.empty()) {
        scene.set("lights", lights_of(stage.environment, Place::named("--env")));
    } else if (scene.find("lights") == nullptr) {
        scene.set("lights", lights_of(std::string(presets().front().name), place));
    }

    expand_materials(scene, context);
    for (const Override& change : request.overrides) {
        apply_override(change, in_studio, scene);
        expand_materials(scene, context);
    }
    name_caption(file, context.disk, scene);
    document.scene = parse_scene(scene, context);
    load_shaders(document.scene, context);
    document.values.merge(link_materialx(document.scene, context));
    if (in_studio) apply_studio_defaults(scene, document.scene);
    document.root = scene;
    document.in_studio = in_studio;

    // In the studio, the material's keys stand alone, as they do for --set.
    if (in_studio && !document.scene.objects.empty()) {
        Node& object = scene.find("objects")->children.at(0);
        if (const Node* material = object.find("material")) flatten(*material, "", document.values);
        std::erase_if(object.children, [](const Node& member) { return member.key == "material"; });
    }
    flatten(scene, "", document.values);
    return document;
}

}  // namespace matprev
