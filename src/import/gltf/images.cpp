#include "import/gltf/images.h"

#include <fmt/format.h>

namespace matprev::gltf {
namespace {

Wrap wrap_of(const Property& mode) {
    constexpr size_t clamp_to_edge = 33071, mirrored_repeat = 33648;
    if (mode.count(0) == clamp_to_edge) return Wrap::clamp;
    return mode.count(0) == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

}  // namespace

Images::Images(const Asset& asset, fs::path file) : root_(asset.root()), file_(std::move(file)) {
    const std::vector<Property> images = root_["images"].items();
    for (size_t i = 0; i < images.size(); ++i) {
        const Property view = images[i]["bufferView"];
        std::optional<std::string> content = embedded_bytes(images[i]["uri"]);
        if (view.exists()) content = asset.view(root_["bufferViews"].item(view));
        if (content) embedded_[i] = embed_image(std::move(*content));
    }
}

std::optional<TextureSpec> Images::texture_of(const Property& info,
                                              const LoadContext& context) const {
    const Property texture = root_["textures"].item(info["index"]);
    const Property source = texture["source"].exists()
                                ? texture["source"]
                                : texture.extension("EXT_texture_webp")["source"];
    if (!source.exists()) {
        context.warnings.push_back(fmt::format("{}: this texture has no image", texture.place()));
        return std::nullopt;
    }
    const Property image = root_["images"].item(source);
    TextureSpec spec;
    spec.place = info.place();
    if (const auto found = embedded_.find(source.count()); found != embedded_.end()) {
        spec.file = fmt::format("{}#image {}", file_.string(), source.count());
        spec.embedded = found->second;
    } else {
        spec.file = file_of(image["uri"], file_.parent_path(), context.disk);
        if (!context.disk.has_file(spec.file)) {
            context.warnings.push_back(
                fmt::format("{}: the texture {} is missing", image.place(), spec.file.string()));
            return std::nullopt;
        }
    }
    if (texture["sampler"].exists()) {
        constexpr size_t nearest = 9728;
        const Property sampler = root_["samplers"].item(texture["sampler"]);
        spec.sampler.wrap_u = wrap_of(sampler["wrapS"]);
        spec.sampler.wrap_v = wrap_of(sampler["wrapT"]);
        spec.sampler.nearest = sampler["magFilter"].count(0) == nearest;
    }
    return spec;
}

size_t Images::bytes() const {
    size_t sum = 0;
    for (const auto& [index, image] : embedded_) sum += image->bytes.size();
    return sum;
}

}  // namespace matprev::gltf
