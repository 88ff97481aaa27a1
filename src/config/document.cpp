#include "config/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "config/import.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

constexpr std::array<std::string_view, 9> scene_keys{
    "objects",  "lights",          "camera",         "render",        "turntable",
    "pedestal", "reference_balls", "shadow_catcher", "material_units"};
constexpr size_t max_extends_depth = 32;
constexpr size_t max_override_depth = 16;

/// Anything else is taken for the name of a preset.
bool is_image(const fs::path& environment) { return environment.has_extension(); }

bool is_scene_key(std::string_view key) { return std::ranges::count(scene_keys, key) > 0; }

/// Replaces file names and `extends` by the materials that they stand for.
class MaterialExpander {
public:
    explicit MaterialExpander(Reading& reading) : reading_(reading) {}

    void expand_scene(Node& scene) {
        Node* objects = scene.find("objects");
        if (objects == nullptr) return;
        Problems problems;
        for (Node& object : objects->children) {
            if (Node* material = object.find("material"))
                problems.attempt([&] { expand(*material, {}); });
            if (Node* named = object.find("materials")) {
                for (Node& material : named->children)
                    problems.attempt([&] { expand(material, {}); });
            }
        }
        problems.throw_if_any();
    }

private:
    /// `chain` lists the files that led here.
    void expand(Node& material, const std::vector<fs::path>& chain) {
        const Node* reference = material.is(Kind::text) ? &material : material.find("extends");
        if (reference == nullptr) return;
        Node merged = load(*reference, chain);
        for (const Node& member : material.children) {
            if (member.key != "extends") merged.set(member.key, member);
        }
        merged.key = material.key;
        material = std::move(merged);
    }

    Node load(const Node& reference, std::vector<fs::path> chain) {
        const fs::path file = to_path(reference);
        try {
            require_file(file);
        } catch (const Error& error) {
            reference.fail(error.what());
        }
        if (std::ranges::count(chain, fs::canonical(file)) > 0) {
            reference.fail(fmt::format("{} extends itself", file.string()),
                           "one file in the chain must stand alone");
        }
        if (chain.size() == max_extends_depth) {
            reference.fail(
                fmt::format("more than {} materials extend one another", max_extends_depth));
        }
        chain.push_back(fs::canonical(file));
        Node material = load_input(file, reading_);
        if (!material.is(Kind::object))
            material.fail(fmt::format("found {}", material.describe()),
                          "expected a material: {...}");
        expand(material, chain);
        return material;
    }

    Reading& reading_;
};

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
    if (!stage.shape.empty())
        object.set("shape", Node::make(Kind::text, Place::named("--shape"), stage.shape));
    if (object.find("mesh") == nullptr && stage.shape.empty())
        object.set("shape", Node::make(Kind::text, place, "ball"));

    Node scene = Node::make(Kind::object, place);
    scene.set("objects", list_of(std::move(object)));
    scene.set("pedestal", parse_option_value("true", place));
    return scene;
}

std::vector<std::string> split_path(std::string_view path) {
    std::vector<std::string> steps(1);
    for (const char c : path.substr(path.starts_with('/') ? 1 : 0)) {
        if (c == '.' || c == '/') {
            steps.emplace_back();
        } else {
            steps.back() += c;
        }
    }
    return steps;
}

/// The child of `parent` that `step` names. An object gains it if it is missing.
Node& descend(Node& parent, const std::string& step, const Node& value) {
    if (parent.is(Kind::array)) {
        size_t index = SIZE_MAX;
        const char* end = step.data() + step.size();
        if (std::from_chars(step.data(), end, index).ptr != end ||
            index >= parent.children.size()) {
            value.fail(fmt::format("{} has no item \"{}\"", parent.describe(), excerpt(step)),
                       "items count from 0");
        }
        return parent.children[index];
    }
    if (!parent.is(Kind::object)) {
        value.fail(fmt::format("{} is {}, which has no \"{}\"", parent.key, parent.describe(),
                               excerpt(step)),
                   fmt::format("set {} as a whole", parent.key));
    }
    if (parent.find(step) != nullptr) return *parent.find(step);
    return parent.set(step, Node::make(Kind::object, value.place));
}

void apply(const Override& change, bool in_studio, Node& scene) {
    std::vector<std::string> steps = split_path(change.path);
    if (in_studio && !is_scene_key(steps[0])) {
        if (steps[0] != "material") steps.insert(steps.begin(), "material");
        steps.insert(steps.begin(), {"objects", "0"});
        // A mesh comes without a material, which the first of its parameters starts.
        if (Node* objects = scene.find("objects");
            steps.size() > 3 && objects != nullptr && objects->children.size() == 1) {
            Node& mesh = objects->children.front();
            if (mesh.is(Kind::object) && mesh.find("material") == nullptr && steps[3] != "extends")
                mesh.set("material", parse_option_value(R"({"model": "lambert"})", mesh.place));
        }
    }
    const auto source = std::make_shared<const Source>(Source{change.option, change.folder});
    Node value = parse_option_value(change.value, {source, 0, {}});
    if (steps.size() > max_override_depth)
        value.fail(fmt::format("the path has more than {} steps", max_override_depth));
    Node* target = &scene;
    for (const std::string& step : steps) target = &descend(*target, step, value);
    value.key = target->key;
    *target = std::move(value);
}

bool is_scene(const Node& root) {
    if (root.find("objects") != nullptr) return true;
    return root.find("model") == nullptr && root.find("extends") == nullptr &&
           std::ranges::any_of(root.children, is_scene_key, &Node::key);
}

/// Light inside an object takes the usual number of samples to settle, even in the studio.
bool lets_light_in(const ObjectSpec& object) {
    if (!object.material) return false;
    const MaterialSpec& material = *object.material;
    for (size_t i = 0; i < material.parameters.size(); ++i) {
        const std::string_view name = material.model->parameters[i].name;
        if ((name == "transmission_weight" || name == "subsurface_weight") &&
            material.parameters[i].constant.x > 0)
            return true;
    }
    return false;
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

Document load_document(const fs::path& file, const Stage& stage,
                       std::span<const Override> overrides, Models models) {
    const Place place = Place::named(file.string());
    Document document;
    Reading reading;
    Node scene;
    bool in_studio = true;
    if (Node object = Node::make(Kind::object, place); extension_of(file) == ".obj") {
        if (!stage.mesh.empty())
            object.fail("the input is a mesh already",
                        "to use --mesh, give a material as the input");
        object.set("mesh", Node::make(Kind::text, place, file.string()));
        scene = studio_around(object, stage);
    } else {
        scene = load_input(file, reading);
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

    MaterialExpander expander(reading);
    expander.expand_scene(scene);
    for (const Override& change : overrides) {
        apply(change, in_studio, scene);
        expander.expand_scene(scene);
    }
    document.scene = parse_scene(scene, models);
    // Libraries give lengths in centimetres, and the studio's own shapes are 10 cm high.
    const auto is_shape = [](const ObjectSpec& object) { return object.shape != Shape::mesh; };
    if (in_studio && scene.find("material_units") == nullptr &&
        std::ranges::all_of(document.scene.objects, is_shape))
        document.scene.material_units = 5;
    PictureSettings& render = document.scene.render;
    if (in_studio && !is_image(stage.environment) && !render.samples_chosen &&
        !std::ranges::any_of(document.scene.objects, lets_light_in)) {
        render.samples = studio_samples;
        document.values["render.samples"] = std::to_string(studio_samples);
    }
    document.files = std::move(reading.files);
    document.files.insert(document.files.end(), render.files.begin(), render.files.end());
    Warnings& warnings = document.scene.warnings;
    warnings.insert(warnings.begin(), reading.warnings.begin(), reading.warnings.end());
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
