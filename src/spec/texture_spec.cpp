#include "spec/texture_spec.h"

#include <fmt/format.h>

#include <tuple>

namespace matprev {
namespace {

void read_wrap(const Node& node, Sampler& sampler) {
    const bool is_list = node.is(Node::Kind::array);
    if (is_list && node.children.size() != 2)
        node.fail("a list of wrap modes needs two",
                  R"(one for u and one for v: ["repeat", "clamp"])");
    sampler.wrap_u = Wrap(to_choice(is_list ? node.children[0] : node, wrap_mode_names));
    sampler.wrap_v = Wrap(to_choice(is_list ? node.children[1] : node, wrap_mode_names));
}

}  // namespace

std::shared_ptr<const EmbeddedImage> embed_image(std::string bytes) {
    std::string identity = fmt::format("{:x} {}", std::hash<std::string>()(bytes), bytes.size());
    return std::make_shared<EmbeddedImage>(EmbeddedImage{std::move(bytes), std::move(identity)});
}

bool is_same_image(const TextureSpec& a, const TextureSpec& b) {
    if (!a.embedded || !b.embedded) return a.embedded == b.embedded && a.file == b.file;
    return a.embedded->identity == b.embedded->identity;
}

bool TextureSpec::operator==(const TextureSpec& other) const {
    const auto settings = [](const TextureSpec& spec) {
        return std::tie(spec.encoding, spec.channel, spec.tiling, spec.offset, spec.sampler,
                        spec.max_side, spec.normal_map);
    };
    return is_same_image(*this, other) && settings(*this) == settings(other) &&
           (opacity && other.opacity ? *opacity == *other.opacity : opacity == other.opacity);
}

bool has_tiles(const fs::path& file) {
    const std::string name = lowercase(file.filename().string());
    return name.find("<udim>") != std::string::npos || name.find("<uvtile>") != std::string::npos;
}

void cut_out(TextureSpec& map, const TextureSpec& opacity) {
    if (map.tiling != opacity.tiling || map.offset != opacity.offset ||
        has_tiles(map.file) != has_tiles(opacity.file))
        return;
    // An image that is cut out by its own brightness has no hidden colour.
    if (map.channel == Channel::alpha ||
        (is_same_image(map, opacity) && opacity.channel != Channel::alpha))
        return;
    map.opacity = std::make_shared<TextureSpec>(opacity);
}

void cut_out_by_alpha(TextureSpec& map) {
    TextureSpec alpha = map;
    alpha.channel = Channel::alpha;
    cut_out(map, alpha);
}

TextureSpec read_texture(const Node& node, Fields& fields, Disk& disk) {
    TextureSpec texture;
    texture.place = node.place.describe();
    if (!fields.read("texture", texture.file, to_path, disk)) {
        node.fail("this object names no image", R"(add "texture": "file.png")");
    }
    fields.read("tiling", texture.tiling, to_pair, uv_range);
    fields.read("offset", texture.offset, to_pair, uv_range);
    fields.read("color_space", texture.encoding, to_choice, encoding_names);
    fields.with("wrap", [&](const Node& value) { read_wrap(value, texture.sampler); });
    fields.read("border", texture.sampler.border.rgb, to_color, Range{0, any_number.high});
    fields.read("filter", texture.sampler.nearest, to_choice, texture_filter_names);
    fields.with("alpha_is_opacity", [&](const Node& value) {
        if (to_flag(value)) cut_out_by_alpha(texture);
    });
    return texture;
}

TextureSpec read_texture_name(const Node& node, Disk& disk) {
    TextureSpec texture;
    texture.file = to_path(node, disk);
    texture.place = node.place.describe();
    return texture;
}

}  // namespace matprev
