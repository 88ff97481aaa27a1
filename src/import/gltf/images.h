#pragma once

#include <map>

#include "import/gltf/asset.h"
#include "spec/load_context.h"
#include "spec/texture_spec.h"

namespace matprev::gltf {

/// A file's images, which outlive its buffers.
class Images {
public:
    /// Copies out the embedded ones.
    Images(const Asset& asset, fs::path file);

    /// The image and sampler that a textureInfo names; nothing, and a warning, if its file is gone.
    std::optional<TextureSpec> texture_of(const Property& info, const LoadContext& context) const;

    size_t bytes() const;

private:
    Property root_;
    fs::path file_;
    std::map<size_t, std::shared_ptr<const EmbeddedImage>> embedded_;
};

}  // namespace matprev::gltf
