#pragma once

#include "base/cache.h"
#include "contract/frame_view.h"
#include "image/image.h"
#include "spec/material.h"

namespace matprev {

/// What decides the decoded values of an image file.
struct TextureKey {
    enum class Use : uint8_t { data, color, gamma_color, environment };

    TextureKey(const TextureSpec& texture, Use used_as)
        : file(texture.file.string()),
          encoding(texture.encoding),
          channel(texture.channel),
          use(used_as) {}

    static Use use_of(ParamKind kind, ColorSpace space) {
        if (kind != ParamKind::color) return Use::data;
        return space == ColorSpace::gamma ? Use::gamma_color : Use::color;
    }

    auto operator<=>(const TextureKey&) const = default;

    std::string file;
    Encoding encoding;
    Channel channel;
    Use use;
};

/// An image in the form that the kernel looks up.
class Texture {
public:
    enum class Mips : uint8_t { none, all };

    Texture(Image image, Mips mips);

    Texture(Raster<Codes> image, const CodeValues& values, Mips mips);

    TextureView view() const;
    /// Of a texture of floats. Its pixels go on with those of the smaller levels.
    const Image& finest() const { return finest_; }
    size_t bytes() const { return bytes_of(finest_.pixels) + bytes_of(coded_.pixels); }

    Warnings warnings;

private:
    void list_levels(int width, int height, Mips mips);

    Image finest_;
    Raster<Codes> coded_;
    CodeValues code_values_{};
    std::vector<MipLevel> levels_;
};

inline Texture::Mips mips_for(const RenderSettings& settings) {
    return settings.exact ? Texture::Mips::none : Texture::Mips::all;
}

/// The finite, non-negative values that the kernel should see.
Texture read_texture(const TextureKey& key, Texture::Mips mips);

}  // namespace matprev
