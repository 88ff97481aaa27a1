#pragma once

#include <map>

#include "scene/texture.h"
#include "spec/load_context.h"

namespace matprev {

/// The textures of a scene. Copies share them, and keep the views that any of them gave valid.
class LoadedTextures {
public:
    /// For one of the requests that it was loaded from.
    TextureView view(const TextureSpec& spec, TextureUse use) const;

    /// Of UDIM tiles, the first.
    std::shared_ptr<const Texture> texture(const TextureSpec& spec, TextureUse use) const;

    /// Names the texture and the version of its file, for the keys of what is made from it.
    std::string cache_key(const TextureSpec& spec, TextureUse use) const;

private:
    friend class TextureLoader;

    struct Entry {
        std::vector<std::shared_ptr<const Texture>> images;
        TextureView view;
        std::shared_ptr<const std::vector<TextureView>> tiles;
        std::string cache_key;
    };

    std::map<std::string, Entry> entries_;
};

/// Decodes the images side by side, each once, unless the cache has them. Environments get no mips.
LoadedTextures load_textures(std::span<const TextureRequest> requests, Texture::Mips mips,
                             const LoadContext& context, Problems& problems);

}  // namespace matprev
