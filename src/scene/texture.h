#pragma once

#include <variant>

#include "base/cache.h"
#include "contract/frame_view.h"
#include "image/image.h"
#include "image/read.h"
#include "spec/material.h"

namespace matprev {

/// What the values of an image are for, which decides how they are decoded.
enum class TextureUse : uint8_t { data, color, gamma_color, environment };

inline TextureUse texture_use(ParamKind kind, ColorSpace space) {
    if (kind != ParamKind::color) return TextureUse::data;
    return space == ColorSpace::gamma ? TextureUse::gamma_color : TextureUse::color;
}

struct TextureRequest {
    TextureSpec spec;
    TextureUse use = TextureUse::data;

    /// In gamma space a colour is encoded even if it comes from alpha, so alpha is copied to it.
    bool shows_alpha() const {
        return spec.channel == Channel::alpha && use == TextureUse::gamma_color;
    }
};

/// An image in the form that the kernel looks up.
class Texture {
public:
    enum class Mips : uint8_t { none, all };

    /// Floats, bytes, or WideCodes without or with alpha.
    using Texels = std::variant<Image, Raster<Codes>, Raster<std::array<uint16_t, 3>>,
                                Raster<std::array<uint16_t, 4>>>;

    Texture(Image image, Mips mips);

    /// Of texels that go on with those of the smaller levels, if there are to be any.
    Texture(Texels texels, Mips mips, const CodeValues& code_values);

    TextureView view() const;
    /// Of a texture of floats, as every environment is.
    const Image& finest() const { return std::get<Image>(texels_); }
    size_t bytes() const;

    Warnings warnings;

private:
    Texels texels_;
    CodeValues code_values_{};
    std::vector<MipLevel> levels_;
};

inline Texture::Mips mips_for(const RenderSettings& settings) {
    return settings.exact ? Texture::Mips::none : Texture::Mips::all;
}

/// The levels that a texture of this size has.
std::vector<ImageLevel> levels_of(int width, int height, Texture::Mips mips);

/// The image of `spec`, which must be one file or embedded. It points into `spec`.
ImageSource source_of(const TextureSpec& spec, Disk& disk);

/// The finite, non-negative values that the kernel should see, in all channels of one image.
Texture decode_texture(const TextureRequest& request, Texture::Mips mips, Disk& disk);

}  // namespace matprev
