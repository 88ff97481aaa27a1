#include "scene/materials.h"

namespace matprev {

Materials::Materials(std::map<TextureKey, Image> images, const RenderSettings& settings)
    : color_space_(settings.color_space),
      mips_(settings.exact ? Texture::Mips::none : Texture::Mips::all) {
    for (auto& [key, image] : images) textures_.emplace(key, Texture(std::move(image), mips_));
}

ParamValue Materials::to_value(const ParamSpec& parameter, TextureKey::Use use) const {
    ParamValue value;
    value.constant =
        use == TextureKey::Use::gamma_color ? encode_srgb(parameter.constant) : parameter.constant;
    if (const auto& texture = parameter.texture) {
        value.texture = textures_.at({*texture, use}).view();
        value.tiling = texture->tiling;
        value.offset = texture->offset;
    }
    return value;
}

MaterialView Materials::add(const MaterialSpec& material) {
    std::vector<ParamValue>& values = values_.emplace_back();
    for (size_t i = 0; i < material.parameters.size(); ++i) {
        values.push_back(
            to_value(material.parameters[i],
                     TextureKey::use_of(material.model->parameters[i].kind, color_space_)));
    }
    ParamValue normal_map = to_value(material.normal_map, TextureKey::Use::data);
    // Negative tiling mirrors the map, and its slopes with it.
    normal_map.constant = normal_map.constant * Rgb(std::copysign(1.0f, normal_map.tiling.x),
                                                    std::copysign(1.0f, normal_map.tiling.y), 1);
    return {material.model_index, values, normal_map,
            normal_map.textured() || std::ranges::any_of(values, &ParamValue::textured)};
}

MaterialView Materials::add_painted(Image image, Models models) {
    if (color_space_ == ColorSpace::gamma) {
        for (Rgba& texel : image.pixels) texel.rgb = encode_srgb(texel.rgb);
    }
    MaterialSpec lambert(models, "lambert");
    ParamSpec& color = lambert["color"];
    color.constant = Rgb(1);
    MaterialView view = add(lambert);
    values_.back()[size_t(&color - lambert.parameters.data())].texture =
        painted_.emplace_back(std::move(image), mips_).view();
    view.textured = true;
    return view;
}

}  // namespace matprev
