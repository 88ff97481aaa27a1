#include "fit/setting.h"

#include <fmt/format.h>

#include "import/importers.h"

namespace matprev {

Setting setting_of(Request request, const Document& document, const Words& steps) {
    if (!document.in_studio || (!request.content && is_model(request.file)))
        return {{.file = request.file, .content = document.root}, steps};
    std::erase_if(request.overrides, is_of_material);
    return {std::move(request), {}};
}

Request Setting::with(const Node& material) const {
    Request filled = request;
    if (steps.empty() || !filled.content) {
        filled.content = material;
    } else {
        set_at(*filled.content, steps, material);
    }
    return filled;
}

void Setting::set(const std::string& path, const std::string& value) {
    request.overrides.push_back({"fit", path, value});
}

std::vector<Subject> subjects_of(const Document& document) {
    std::vector<Subject> subjects;
    const auto add = [&](const Words& steps, const MaterialSpec& material) {
        subjects.push_back({steps, *find_at(document.root, steps), material});
    };
    for (const bool backdrop : {false, true}) {
        for (size_t i = 0; i < document.scene.objects.size(); ++i) {
            const ObjectSpec& object = document.scene.objects[i];
            if (object.backdrop != backdrop) continue;
            if (object.material) add({"objects", std::to_string(i), "material"}, *object.material);
            for (const auto& [name, material] : object.named_materials)
                add({"objects", std::to_string(i), "materials", name}, material);
        }
    }
    return subjects;
}

Subject only_material(const Renderer& renderer) {
    const std::vector<Subject> subjects = subjects_of(renderer.document());
    if (!renderer.document().in_studio || subjects.empty()) {
        throw Error(fmt::format("{}: this is a {}\n  expected a material",
                                renderer.request().file.string(),
                                renderer.document().in_studio ? "model" : "scene"));
    }
    return subjects.front();
}

const ParamInfo* find_info(const MaterialSpec& material, std::string_view name) {
    const auto infos = material.model->parameters;
    const auto found = std::ranges::find(infos, name, &ParamInfo::name);
    return found != infos.end() ? &*found : nullptr;
}

const ParamSpec* find_value(const MaterialSpec& material, std::string_view name) {
    const ParamInfo* info = find_info(material, name);
    if (info == nullptr) return nullptr;
    return &material.parameters[size_t(info - material.model->parameters.data())];
}

Renderer loaded(const Renderer& renderer, Request request) {
    Renderer own = renderer.sibling();
    request.overrides.push_back({"fit", "render.denoise", "false"});
    own.load(request);
    return own;
}

Node literal(const std::string& json) { return parse_json(json, Place::named("fit")); }

}  // namespace matprev
