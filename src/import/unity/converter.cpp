#include "import/unity/converter.h"

#include <fmt/format.h>

namespace matprev {

Node NodeMaker::number(double value) const {
    Node node = Node::make(Node::Kind::number, place_);
    node.number = std::strtod(fmt::format("{}", float(value)).c_str(), nullptr);
    return node;
}

void UnityConverter::warn(std::string_view message) {
    context_.warnings.push_back(fmt::format("{}: {}", file_.string(), message));
}

double UnityConverter::value(const std::string& name, double fallback) const {
    return saved_.numbers.contains(name) ? saved_.numbers.at(name) : fallback;
}

bool UnityConverter::has_image(const std::string& name) const {
    return saved_.textures.contains(name) && !saved_.textures.at(name).image.empty();
}

std::optional<fs::path> UnityConverter::find_image(const std::string& name) {
    if (!has_image(name)) return {};
    const AssetReference& image = saved_.textures.at(name).image;
    auto file = image.built_in() ? std::nullopt : find_asset(image.guid, file_, context_);

    if (file && context_.disk.has_file(*file)) {
        const std::string extension = extension_of(*file);
        if (extension != ".cubemap" && extension != ".rendertexture" && extension != ".asset")
            return file;
        warn(fmt::format("{} is left out, because {} is not an image", name, file->string()));
    } else if (file) {
        warn(fmt::format("{} is left out, because {} is missing", name, file->string()));
    } else {
        warn(fmt::format("{} is left out, because no .meta file nearby has the GUID {}", name,
                         excerpt(image.guid)));
    }
    return {};
}

void UnityConverter::set_transform(Node& texture, const std::string& name) const {
    if (!saved_.textures.contains(name)) return;
    const auto& [image, scale, offset] = saved_.textures.at(name);
    if (scale != Double2{1, 1}) texture.set("tiling", list(std::array{scale.x, scale.y}));
    if (offset != Double2{}) texture.set("offset", list(std::array{offset.x, offset.y}));
}

}  // namespace matprev
