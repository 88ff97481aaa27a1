#include "export/node_graph.h"

#include <fmt/format.h>

#include "fit/baker.h"
#include "import/rebase.h"

namespace matprev::mtlx {
namespace {

/// In the order of Wrap.
constexpr std::array address_modes{"periodic", "clamp", "mirror", "constant"};

Port pair(Float2 value) { return {"vector2", fmt::format("{}, {}", value.x, value.y)}; }

}  // namespace

Port number(float value) { return {"float", fmt::format("{}", value)}; }

Port triple(const std::string& type, const Rgb& value) {
    return {type, fmt::format("{}, {}, {}", value.x, value.y, value.z)};
}

pugi::xml_node add_input(pugi::xml_node node, std::string_view name, const Port& port) {
    pugi::xml_node input = node.append_child("input");
    input.append_attribute("name") = std::string(name).c_str();
    input.append_attribute("type") = port.type.c_str();
    if (!port.text.empty())
        input.append_attribute(port.is_node ? "nodename" : "value") = port.text.c_str();
    return input;
}

Port NodeGraph::add(const std::string& category, const std::string& type, const Inputs& inputs) {
    std::string key = fmt::format("{} {}", category, type);
    for (const auto& [name, port] : inputs) key += fmt::format("\n{} {}", name, port.text);
    const auto [entry, is_new] = known_.try_emplace(
        key, Port{type, fmt::format("{}_{}", category, known_.size() + 1), true});
    if (!is_new) return entry->second;
    pugi::xml_node node = graph_.append_child(category.c_str());
    node.append_attribute("name") = entry->second.text.c_str();
    node.append_attribute("type") = type.c_str();
    for (const auto& [name, port] : inputs) {
        if (name == "colorspace") {
            node.child("input").append_attribute("colorspace") = port.text.c_str();
        } else {
            add_input(node, name, port);
        }
    }
    return entry->second;
}

Port NodeGraph::extract(const Port& vector, size_t index) {
    return add("extract", "float", {{"in", vector}, {"index", {"integer", std::to_string(index)}}});
}

Port NodeGraph::image(const TextureSpec& texture, bool is_color, bool with_alpha,
                      std::optional<Port> at) {
    Encoding encoding = texture.encoding;
    if (encoding == Encoding::automatic)
        encoding =
            is_color && header_of(texture, disk_).integer() ? Encoding::srgb : Encoding::linear;
    // Only colours have a colour space.
    const bool has_space = is_color || encoding != Encoding::linear;
    const std::string type =
        fmt::format("{}{}", has_space ? "color" : "vector", with_alpha ? 4 : 3);
    Inputs inputs{{"file", {"filename", relative_name(texture.file, holder_)}}};
    constexpr std::array spaces{"", "srgb_texture", "lin_rec709", "acescg"};  // As in Encoding.
    if (has_space) inputs.emplace_back("colorspace", Port{"", spaces.at(size_t(encoding))});

    const auto place = [&](const char* category, Float2 amount) {
        at = add(category, "vector2",
                 {{"in1", at ? *at : add("texcoord", "vector2")}, {"in2", pair(amount)}});
    };
    if (texture.tiling != Float2{1, 1}) place("multiply", texture.tiling);
    if (texture.offset != Float2()) place("add", texture.offset);
    if (at) inputs.emplace_back("texcoord", *at);

    const Sampler& sampler = texture.sampler;
    for (const auto& [name, wrap] :
         {std::pair("uaddressmode", sampler.wrap_u), std::pair("vaddressmode", sampler.wrap_v)}) {
        if (wrap != Wrap::repeat)
            inputs.emplace_back(name, Port{"string", address_modes.at(size_t(wrap))});
    }
    if (sampler.border.rgb != Rgb()) {
        Port border = triple(type, sampler.border.rgb);
        if (with_alpha) border.text += fmt::format(", {}", sampler.border.alpha);
        inputs.emplace_back("default", border);
    }
    if (sampler.nearest) inputs.emplace_back("filtertype", Port{"string", "closest"});
    return add("image", type, inputs);
}

Port NodeGraph::textured(const ParamSpec& value, const ParamInfo& info) {
    const TextureSpec texture = value.texture.value_or(TextureSpec());
    const bool is_color = info.kind == ParamKind::color;
    Port port = image(texture, is_color, texture.channel == Channel::alpha);
    if (info.kind == ParamKind::direction) {
        const Rgb scale = value.constant * slope_signs(texture);
        return add("normalmap", "vector3",
                   {{"in", port},
                    {"scale", scale.x == scale.y ? number(scale.x) : pair({scale.x, scale.y})}});
    }
    if (texture.channel != Channel::all || !is_color) {
        port = extract(port, texture.channel == Channel::all ? 0 : size_t(texture.channel));
        if (is_color) port = add("convert", "color3", {{"in", port}});
    }
    const auto apply = [&](const char* category, const Rgb& amount) {
        port =
            add(category, port.type,
                {{"in1", port}, {"in2", is_color ? triple("color3", amount) : number(amount.x)}});
    };
    if (value.constant - value.low != Rgb(1)) apply("multiply", value.constant - value.low);
    if (value.low != Rgb()) apply("add", value.low);
    const auto low = float(info.range.low), high = float(info.range.high);
    const auto [least, most] = std::minmax(value.low.x, value.constant.x);
    if (is_color || (least >= low && most <= high)) return port;
    return add("clamp", "float", {{"in", port}, {"low", number(low)}, {"high", number(high)}});
}

/// `heighttonormal` takes a sixteenth of the slope along the UVs.
Port NodeGraph::bump(const HeightSpec& height) {
    const TextureSpec& texture = height.texture;
    const float tiles = sqrt(max(abs(texture.tiling.x * texture.tiling.y), 1e-20f));
    const Port level = textured({Rgb(1), texture}, {"", ParamKind::number, {}, {}, {}, {}});
    const Port map = add("heighttonormal", "vector3",
                         {{"in", level}, {"scale", number(16 * height.scale / tiles)}});
    return add("normalmap", "vector3", {{"in", map}});
}

}  // namespace matprev::mtlx
