#include "spec/parameter_node.h"

#include <fmt/format.h>

namespace matprev {
namespace {

using Kind = Node::Kind;

class ParameterWriter {
public:
    ParameterWriter(const ParamInfo& info, const Place& place, const Node& image)
        : info_(info), place_(place), image_(image) {}

    std::optional<Node> write(const ParamSpec& parameter) const {
        if (parameter.computed) return {};
        if (!parameter.texture) return value(parameter.constant);
        Node node = lookup(*parameter.texture);
        const bool fits = info_.kind == ParamKind::direction
                              ? add_strength(node, parameter.constant)
                              : add_ends(node, parameter, *parameter.texture);
        return fits ? std::optional(node) : std::nullopt;
    }

private:
    Node text(std::string_view word) const {
        return Node::make(Kind::text, place_, std::string(word));
    }

    /// Six digits, since the rest are the rounding of floats.
    Node number(float x) const { return number_node(x, place_); }

    Node list(std::vector<Node> items) const {
        Node node = Node::make(Kind::array, place_);
        node.children = std::move(items);
        return node;
    }

    Node value(const Rgb& x) const {
        if (info_.kind == ParamKind::color) return list({number(x.x), number(x.y), number(x.z)});
        if (info_.kind == ParamKind::choice) return text(info_.choices[size_t(x.x)]);
        Node node = number(x.x);
        if (info_.kind == ParamKind::flag) node.kind = Kind::flag;
        return node;
    }

    Node lookup(const TextureSpec& image) const {
        Node node = Node::make(Kind::object, place_);
        node.set("texture", image_);
        if (image.tiling != Float2{1, 1})
            node.set("tiling", list({number(image.tiling.x), number(image.tiling.y)}));
        if (image.offset != Float2())
            node.set("offset", list({number(image.offset.x), number(image.offset.y)}));
        const Sampler& sampler = image.sampler;
        if (sampler.wrap_u != Wrap::repeat || sampler.wrap_v != Wrap::repeat)
            node.set("wrap", list({text(wrap_mode_names[size_t(sampler.wrap_u)]),
                                   text(wrap_mode_names[size_t(sampler.wrap_v)])}));
        if (const Rgb& border = sampler.border.rgb; border != Rgb())
            node.set("border", list({number(border.x), number(border.y), number(border.z)}));
        if (sampler.nearest) node.set("filter", text(texture_filter_names[1]));
        return node;
    }

    bool add_ends(Node& node, const ParamSpec& parameter, const TextureSpec& image) const {
        const bool is_color = info_.kind == ParamKind::color;
        if (image.channel != Channel::all)
            node.set("channel", text(channel_names.at(size_t(image.channel))));
        if (image.encoding != Encoding::automatic &&
            (is_color || image.encoding != Encoding::linear))
            node.set("color_space", text(encoding_names[size_t(image.encoding)]));
        if (parameter.constant != Rgb(1)) node.set("tint", value(parameter.constant));
        if (parameter.low != Rgb()) node.set("low", value(parameter.low));
        return !is_color ||
               (min_component(min_each(parameter.low, parameter.constant)) >= info_.range.low &&
                max_component(max_each(parameter.low, parameter.constant)) <= info_.range.high);
    }

    bool add_strength(Node& node, const Rgb& scale) const {
        if (scale.y < 0) node.set("convention", text("directx"));
        if (scale.x != 1) node.set("strength", number(scale.x));
        return scale.z == 1 && abs(scale.y) == scale.x && scale.x <= normal_strength_range.high;
    }

    const ParamInfo& info_;
    const Place& place_;
    const Node& image_;
};

}  // namespace

Node number_node(double number, const Place& place, int digits) {
    Node node = Node::make(Kind::number, place);
    node.number = abs(number) < 1e-30 ? 0 : std::stod(fmt::format("{:.{}g}", number, digits));
    return node;
}

std::optional<Node> parameter_node(const ParamSpec& parameter, const ParamInfo& info,
                                   const Place& place, const Node& image) {
    return ParameterWriter(info, place, image).write(parameter);
}

}  // namespace matprev
