#pragma once

#include <deque>
#include <map>

#include "scene/texture.h"

namespace matprev {

/// Owns what MaterialViews point to.
class Materials {
public:
    Materials(std::map<TextureKey, Image> images, const RenderSettings& settings);

    MaterialView add(const MaterialSpec& material);

    /// A Lambert material with an image of linear colours.
    MaterialView add_painted(Image image, Models models);

private:
    ParamValue to_value(const ParamSpec& parameter, TextureKey::Use use) const;

    ColorSpace color_space_;
    Texture::Mips mips_;
    std::map<TextureKey, Texture> textures_;
    std::deque<Texture> painted_;
    std::deque<std::vector<ParamValue>> values_;
};

}  // namespace matprev
