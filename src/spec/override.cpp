#include "spec/override.h"

#include "spec/scene_spec.h"

namespace matprev {

void apply_override(const Override& change, bool in_studio, Node& scene) {
    Words steps = split_path(change.path);
    const Node value = value_of(change);
    if (in_studio && !is_scene_key(steps[0])) {
        if (steps[0] != "material") steps.insert(steps.begin(), "material");
        steps.insert(steps.begin(), {"objects", "0"});
        // A mesh comes without a material, which the first of its parameters starts.
        if (Node* objects = scene.find("objects"); !value.is(Node::Kind::null) &&
                                                   steps.size() > 3 && objects != nullptr &&
                                                   objects->children.size() == 1) {
            Node& mesh = objects->children.front();
            if (mesh.is(Node::Kind::object) && mesh.find("material") == nullptr &&
                steps[3] != "extends")
                mesh.set("material", parse_option_value(R"({"model": "lambert"})", mesh.place));
        }
    }
    set_at(scene, steps, value);
}

bool is_of_material(const Override& change) {
    const Words steps = split_path(change.path);
    return !is_scene_key(steps[0]) || (steps[0] == "objects" && steps.size() > 2 &&
                                       (steps[2] == "material" || steps[2] == "materials"));
}

}  // namespace matprev
