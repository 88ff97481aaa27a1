#include "scene/materials.h"

#include "base/lists.h"
#include "import/hlsl/shader_material.h"

namespace matprev {

std::vector<TextureRequest> textures_of(const MaterialSpec& material, ColorSpace color_space) {
    std::vector<TextureRequest> textures;
    const auto add = [&](const ParamSpec& parameter, ParamKind kind) {
        if (parameter.texture)
            textures.push_back({*parameter.texture, texture_use(kind, color_space)});
    };
    for (size_t i = 0; i < material.parameters.size(); ++i)
        add(material.parameters[i], material.model->parameters[i].kind);
    add(material.normal_map, ParamKind::direction);
    if (MaterialProgram::is_needed_by(material))
        append(textures, MaterialProgram(material, color_space).textures());
    if (!material.shader) return textures;
    if (const Expression& shift = material.shader->vertex_shift)
        append(textures, MaterialProgram(shift, color_space).textures());
    for (const MaterialSpec& pass : material.shader->further_passes)
        append(textures, textures_of(pass, color_space));
    return textures;
}

Materials::Materials(LoadedTextures textures, ColorSpace color_space)
    : color_space_(color_space), textures_(std::move(textures)) {}

ParamValue Materials::to_value(const ParamSpec& parameter, TextureUse use) const {
    ParamValue value;
    const bool encoded = use == TextureUse::gamma_color;
    value.constant = encoded ? encode_srgb(parameter.constant) : parameter.constant;
    value.low = encoded ? encode_srgb(parameter.low) : parameter.low;
    if (const auto& texture = parameter.texture) {
        value.texture = textures_.view(*texture, use);
        value.tiling = texture->tiling;
        value.offset = texture->offset;
    }
    return value;
}

ParamValue Materials::to_direction(const ParamSpec& parameter) const {
    ParamValue map = to_value(parameter, TextureUse::data);
    if (parameter.texture) map.constant = map.constant * slope_signs(*parameter.texture);
    return map;
}

MaterialView Materials::add(const MaterialSpec& material) {
    std::vector<ParamValue>& values = values_.emplace_back();
    for (size_t i = 0; i < material.parameters.size(); ++i) {
        const ParamKind kind = material.model->parameters[i].kind;
        values.push_back(kind == ParamKind::direction
                             ? to_direction(material.parameters[i])
                             : to_value(material.parameters[i], texture_use(kind, color_space_)));
    }
    const ParamValue normal_map = to_direction(material.normal_map);
    MaterialView view{material.model_index, values, normal_map,
                      normal_map.textured() || std::ranges::any_of(values, &ParamValue::textured),
                      normal_map.textured()};
    if (MaterialProgram::is_needed_by(material)) add_graph(material, view);
    if (material.shader) shaders_.emplace_back(material.shader)->attach_to(view);
    return view;
}

const GraphView* Materials::add_vertex_shift(const MaterialSpec& material) {
    if (!material.shader || !material.shader->vertex_shift) return nullptr;
    return &link(std::make_shared<MaterialProgram>(material.shader->vertex_shift, color_space_));
}

const GraphView& Materials::link(const std::shared_ptr<MaterialProgram>& program) {
    std::vector<ParamValue> textures;
    for (const auto& [spec, use] : program->textures())
        textures.push_back(to_value({Rgb(1), spec}, use));
    return graphs_.emplace_back(program)->link(std::move(textures));
}

void Materials::add_graph(const MaterialSpec& material, MaterialView& view) {
    view.graph = &link(std::make_shared<MaterialProgram>(material, color_space_));
    const MaterialProgram& program = *graphs_.back();

    std::vector<ParamValue>& values = values_.back();
    for (size_t i = 0; i < program.outputs().size(); ++i) {
        ParamValue& value = i < values.size() ? values[i] : view.normal_map;
        if (program.outputs()[i] < 0) continue;
        value.texture = {};
        value.output = program.outputs()[i];
        // The models take directions in tangent space.
        view.oriented = view.oriented || (i < values.size() && material.model->parameters[i].kind ==
                                                                   ParamKind::direction);
    }
    view.textured = true;
    view.oriented = view.oriented || (program.uses() & Uses::tangent) != 0;
}

MaterialView Materials::add_painted(std::shared_ptr<const Texture> texture, Models models) {
    MaterialSpec lambert(models, "lambert");
    ParamSpec& color = lambert["color"];
    color.constant = Rgb(1);
    MaterialView view = add(lambert);
    values_.back()[size_t(&color - lambert.parameters.data())].texture =
        painted_.emplace_back(std::move(texture))->view();
    view.textured = true;
    return view;
}

}  // namespace matprev
