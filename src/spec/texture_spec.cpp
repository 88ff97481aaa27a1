#include "spec/texture_spec.h"

namespace matprev {

TextureSpec read_texture(const Node& node, Fields& fields) {
    TextureSpec texture;
    texture.place = node.place.describe();
    if (!fields.read("texture", texture.file, to_path)) {
        node.fail("this object names no image", R"(add "texture": "file.png")");
    }
    fields.read("tiling", texture.tiling, to_pair, uv_range);
    fields.read("offset", texture.offset, to_pair, uv_range);
    fields.read("color_space", texture.encoding, to_choice, encoding_names);
    return texture;
}

}  // namespace matprev
