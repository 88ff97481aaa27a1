#include "import/extends.h"

#include <fmt/format.h>

#include "json/extends.h"
#include "json/values.h"

namespace matprev {

void expand_materials(Node& scene, const LoadContext& context) {
    Node* objects = scene.find("objects");
    if (objects == nullptr) return;
    const auto load = [&](const Node& reference) {
        const fs::path file = to_path(reference, context.disk);
        // A folder of maps is a material too, and so is FILE#NAME.
        if (const fs::path whole = split_name(file, context.disk).file;
            !context.disk.is_folder(whole))
            require_file_for(reference, whole, context.disk);
        Node material = load_input(file, context);
        if (!material.is(Node::Kind::object))
            material.fail(fmt::format("found {}", material.describe()),
                          "expected a material: {...}");
        return Base{file, std::move(material)};
    };
    Problems problems;
    const auto attempt = [&](Node& material) {
        problems.attempt([&] { expand_extends(material, load); });
    };
    for (Node& object : objects->children) {
        if (Node* material = object.find("material")) attempt(*material);
        if (Node* named = object.find("materials")) std::ranges::for_each(named->children, attempt);
    }
    problems.throw_if_any();
}

}  // namespace matprev
