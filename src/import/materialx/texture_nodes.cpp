// Images, and the ways of laying them over a surface.

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

/// The value of a <token> of the instance, its definition or a graph around `port`.
std::optional<std::string_view> token_value(const Document& document, Port port,
                                            std::string_view name) {
    std::vector<Element> holders;
    for (const Scope* scope = port.scope; scope != nullptr; scope = scope->outer)
        holders.insert(holders.end(), {scope->instance, scope->definition});
    for (Element around = port.element; !around.empty(); around = around.parent())
        holders.push_back(around);
    for (const Element holder : holders) {
        const Element token = document.member(holder, name);
        if (is_a(token, "token") && !token.attribute("value").empty())
            return text_of(token, "value");
    }
    return {};
}

/// With its prefix, and with [token], {frame} and {04frame} filled in.
std::string file_name(const Document& document, Port port) {
    constexpr size_t max_length = 1024;
    const std::string written =
        inherited(port.element, "fileprefix") + port.element.attribute("value").value();
    if (written.size() > max_length)
        document.fail(port.element,
                      fmt::format("the file name is longer than {} bytes", max_length));
    static const std::regex substitution(R"(\[([^\[\]]+)\]|\{(?:0([1-9]))?frame\})");
    std::string name;
    size_t done = 0;
    for (std::sregex_iterator match(written.begin(), written.end(), substitution), end;
         match != end; ++match) {
        name += match->prefix();
        if ((*match)[1].matched) {
            name += token_value(document, port, match->str(1)).value_or(match->str());
        } else {
            name.append((*match)[2].matched ? size_t(match->str(2)[0] - '0') : 1, '0');
        }
        done = size_t(match->position() + match->length());
    }
    return name + written.substr(done);
}

fs::path find_image(Evaluator& evaluator, Port port) {
    Disk& disk = evaluator.disk;
    Node name = Node::make(Node::Kind::text, evaluator.document.place_of(port.element),
                           file_name(evaluator.document, port));
    const fs::path& folder = name.place.source->folder;
    const fs::path as_written = to_path(name, disk);
    fs::path file = disk.resolve_exported(folder, name.text);
    if (!disk.exists(file)) {
        std::istringstream folders(disk.variable("MATERIALX_SEARCH_PATH"));
        for (std::string other; std::getline(folders, other, ':') && !disk.exists(file);)
            file = disk.resolve(other, name.text);
        if (!disk.exists(file)) file = as_written;
    }
    if (file != as_written) name.text = fs::absolute(file).string();
    evaluator.image_names.try_emplace(file, name);
    return file;
}

/// An image file that a node reads, or the node's default if it names none.
class NodeImage {
public:
    NodeImage(Call& call, std::string_view input, bool is_color, const Values& fallback)
        : call_(call), fallback_(first(fallback, 4)) {
        const std::string_view filter = call.text("filtertype");
        const Port file = call.text_port(input);
        if (!file) return;
        spec_.file = find_image(call.evaluator, file);
        spec_.place = call.evaluator.document.place_of(file.element).describe();
        spec_.encoding = Encoding::linear;
        spec_.sampler.nearest = filter == "closest";
        // Only colours have a colour space.
        if (!is_color) return;
        const Element port = call.evaluator.document.member(call.node.element, input);
        const bool is_tagged = !text_of(port, "colorspace").empty() ||
                               !text_of(call.node.element, "colorspace").empty();
        set_color_space(
            inherited(is_tagged && !file.element.attribute("colorspace") ? port : file.element,
                      "colorspace"));
    }

    void set_color_space(const std::string& name) {
        spec_.encoding = Encoding::linear;
        remaining_.reset();
        if (is_data_space(name)) return;
        remaining_ = call_.evaluator.color_space(call_.node.element, name);
        if (!remaining_) {
            spec_.encoding = Encoding::automatic;
            remaining_ = NamedColorSpace();
        } else if (remaining_->gamma == NamedColorSpace::srgb_curve) {
            spec_.encoding = Encoding::srgb;
            remaining_->gamma = 1;
        } else if (remaining_->gamma == 1 && remaining_->primaries == Primaries::ap1) {
            spec_.encoding = Encoding::acescg;
            remaining_ = NamedColorSpace();
        }
    }

    void set_wrap(std::string_view u, std::string_view v) {
        static const std::map<std::string_view, Wrap> modes{{"clamp", Wrap::clamp},
                                                            {"mirror", Wrap::mirror},
                                                            {"constant", Wrap::border},
                                                            {"black", Wrap::border}};
        const auto mode = [](std::string_view name) {
            return modes.contains(name) ? modes.at(name) : Wrap::repeat;
        };
        spec_.sampler.wrap_u = mode(u);
        spec_.sampler.wrap_v = mode(v);
        if (u == "black" || v == "black") fallback_ = call_.graph.constant({0, 0, 0, 0});
    }

    /// RGBA.
    Values at(const Values& uv) const {
        if (spec_.file.empty()) return fallback_;
        // The default beyond the edge is in the working space already, and may vary.
        TextureSpec spec = spec_;
        Value is_outside = uv[0].like(0);
        for (const auto& [wrap, x] :
             {std::pair(&spec.sampler.wrap_u, uv[0]), std::pair(&spec.sampler.wrap_v, uv[1])}) {
            if (*wrap != Wrap::border) continue;
            *wrap = Wrap::clamp;
            is_outside = maximum(is_outside, less(x.like(0.5f), absolute(x - 0.5f)));
        }
        Values texel = call_.graph.texture(
            spec, spec.encoding == Encoding::linear ? ParamKind::number : ParamKind::color, uv);
        if (remaining_)
            texel = call_.evaluator.to_working_space(remaining_->to_linear(texel),
                                                     remaining_->primaries);
        return choose(is_outside, fallback_, texel);
    }

private:
    Call& call_;
    Values fallback_;
    TextureSpec spec_;
    std::optional<NamedColorSpace> remaining_;  ///< What the texels are in after `spec_.encoding`.
};

NodeImage image_of(Call& call, std::string_view input = "file") {
    return {call, input, text_of(call.node.element, "type").starts_with("color"),
            call.get("default")};
}

Values addressed(Call& call, NodeImage image, const Values& uv) {
    image.set_wrap(call.text("uaddressmode"), call.text("vaddressmode"));
    return image.at(uv);
}

Values tiled_image(Call& call) {
    const Values uv = call.texcoord() * call.get("uvtiling", 1) - call.get("uvoffset");
    return image_of(call).at(uv / call.get("realworldimagesize", 1) *
                             call.get("realworldtilesize", 1));
}

Values lat_long_image(Call& call) {
    const Values d = call.vector("viewdir", {0, 0, 1});
    NodeImage image = image_of(call);
    image.set_wrap("periodic", "mirror");
    return image.at({call.number("rotation") / 360 - apply(Op::atan2, d[0], d[2]) / (2 * pi) + 0.5f,
                     arc_sine(d[1]) / pi + 0.5f});
}

Values normalized_weights(const Values& weights) {
    return weights / (weights[0] + weights[1] + weights[2]);
}

Values triplanar(Call& call) {
    const Values p = call.position(),
                 n = first(call.get("normal", call.graph.normal(Space::object)), 3);
    const Value sharpness = p[0].like(1) / saturate(at_least(call.number("blend", 1), 0.03f));
    const Values weights = normalized_weights(
        each(Op::pow, normalized_weights(each(Op::absolute, n)), Values{sharpness}));
    const int up = call.integer("upaxis", 2);
    return image_of(call, "filex").at(up == 2 ? Values{p[1], p[2]} : Values{p[2], p[1]}) *
               weights[0] +
           image_of(call, "filey").at(up == 0 ? Values{p[2], p[0]} : Values{p[0], p[2]}) *
               weights[1] +
           image_of(call, "filez").at(up == 0 ? Values{-p[1], p[0]} : Values{p[0], p[1]}) *
               weights[2];
}

/// The three randomly placed copies of an image that meet at a point (Mikkelsen 2022).
struct HexTiles {
    explicit HexTiles(Call& call) : falloff(call.number("falloff", 0.5f)) {
        constexpr float density = 2 * std::numbers::sqrt3_v<float>,
                        skew = std::numbers::inv_sqrt3_v<float>;
        const Values p = first(call.texcoord() * call.get("tiling", 1), 2), st = p * density;
        const Values skewed{st[0] - st[1] * skew, st[1] * (2 * skew)};
        const Values cell = each(Op::floor, skewed), within = skewed - cell;
        const Value excess = within[0] + within[1] - 1, upper = negation(is_positive(-excess));
        const Value side = upper * 2 - 1;
        nearness = {excess * side, upper - within[1] * side, upper - within[0] * side};

        const Values turns = call.vector("rotationrange", {0, 360}),
                     scales = call.vector("scalerange", {0.5f, 2}),
                     offsets = call.vector("offsetrange", {0, 1});
        for (const Values& step :
             {Values{upper, upper}, Values{upper, 1 - upper}, Values{1 - upper, upper}}) {
            const Values id = cell + step, random = hash(id + 0.12345f);
            const Values centre = Values{id[0] + id[1] * 0.5f, id[1] / (2 * skew)} * (1 / density);
            const Value angle =
                in_radians(mix(turns[0], turns[1], random[0] * call.number("rotation", 1)));
            const Value scale =
                mix(angle.like(1), mix(scales[0], scales[1], random[1]), call.number("scale", 1));
            const Values offset =
                mix(Values{offsets[0]}, Values{offsets[1]}, random * call.number("offset", 1));
            angles.push_back(angle);
            uvs.push_back(rotated(p - centre, -angle) / scale + centre + offset);
        }
    }

    /// Hoskins's hash of two numbers to two.
    static Values hash(const Values& p) {
        Values q =
            componentwise(fraction_of, Values{p[0] * 0.1031f, p[1] * 0.103f, p[0] * 0.0973f});
        q = q + Values{dot(q, Values{q[1], q[2], q[0]} + 33.33f)};
        return {fraction_of((q[0] + q[1]) * q[2]), fraction_of((q[0] + q[2]) * q[1])};
    }

    Values weights(const Values& priority) const {
        Values plain = normalized_weights(
            componentwise([](Value x) { return power(x, 3) * power(x, 4); }, nearness) * priority);
        if (falloff.is(0.5f)) return plain;
        // Schlick's gain function.
        const Value steepness =
            falloff.like(1) / clamped(falloff, falloff.like(0.001f), falloff.like(0.999f)) - 2;
        const auto gain = [&](Value x) {
            const Value a = steepness * (1 - x * 2);
            return choose(less(x, x.like(0.5f)), x / (a + 1), (a - x) / (a - 1));
        };
        return normalized_weights(componentwise(gain, plain));
    }

    Value falloff;
    Values nearness, angles;
    std::vector<Values> uvs;
};

Values hex_tiled_image(Call& call) {
    const HexTiles tiles(call);
    const NodeImage image = image_of(call);
    const Values luma = luma_of(call), one = call.graph.constant({1});
    std::vector<Values> texels;
    Values brightness;
    for (const Values& uv : tiles.uvs)
        brightness.push_back(dot(first(texels.emplace_back(image.at(uv)), 3), luma));
    const auto blended = [&](const Values& w) {
        return texels[0] * w[0] + texels[1] * w[1] + texels[2] * w[2];
    };
    Values result =
        blended(tiles.weights(mix(one, brightness, call.number("falloffcontrast", 0.5f))));
    result[3] = blended(tiles.weights(one))[3];
    return result;
}

/// Slopes are blended, rather than normals.
Values hex_tiled_normal_map(Call& call) {
    const HexTiles tiles(call);
    const NodeImage image(call, "file", false, call.vector("default", {0.5f, 0.5f, 1}));
    const Values weights = tiles.weights(call.graph.constant({1}));
    Values slope = call.graph.constant({0, 0});
    for (size_t i = 0; i < 3; ++i) {
        const Values n = image.at(tiles.uvs[i]) * 2 - 1;
        const Values turned =
            rotated({n[0], choose(call.number("flip_g"), -n[1], n[1])}, -tiles.angles[i]);
        slope = slope + turned * (weights[i] / at_least(absolute(n[2]), 1e-8f));
    }
    slope = slope * call.number("strength", 1);
    return from_tangent_space(call, {slope[0], slope[1], slope[0].like(1)});
}

Values usd_texture(Call& call) {
    NodeImage image(call, "file", true, call.vector("fallback", {0, 0, 0, 1}));
    const std::string_view encoding = call.text("sourceColorSpace");
    if (!encoding.empty()) image.set_color_space(encoding == "auto" ? "" : std::string(encoding));
    image.set_wrap(call.text("wrapS"), call.text("wrapT"));
    const Values texel =
        image.at(first(call.get("st", call.graph.uv()), 2)) * call.get("scale", 1) +
        call.get("bias");
    return swizzled(texel, call.output.empty() ? "rgb" : call.output);
}

/// With glTF's texture transform, whose v runs down.
Values gltf_texel(Call& call, bool is_color, const Values& fallback) {
    // The library gives this one variant another default.
    const bool shifts_first = is_a(call.node.element, "gltf_image") && call.size == 4;
    const Values uv =
        placed(call.number("operationorder", shifts_first ? 1 : 0), call.texcoord(),
               call.vector("pivot", {0, 1}), call.graph.constant({1}) / call.get("scale", 1),
               -call.number("rotate"), call.get("offset") * call.graph.constant({-1, 1}));
    return addressed(call, {call, "file", is_color, call.get("default", fallback)}, uv);
}

Values gltf_anisotropy(Call& call) {
    const Values texel = gltf_texel(call, false, call.graph.constant({1, 0.5f, 1}));
    const Value strength = call.number("anisotropy_strength", 1) * texel[2];
    const Value angle =
        call.number("anisotropy_rotation") + apply(Op::atan2, texel[1] * 2 - 1, texel[0] * 2 - 1);
    return {call.output == "anisotropy_rotation_out" ? angle : strength};
}

}  // namespace

NodeTable texture_nodes() {
    return {{"image", [](Call& call) { return addressed(call, image_of(call), call.texcoord()); }},
            {"tiledimage", tiled_image},
            {"latlongimage", lat_long_image},
            {"triplanarprojection", triplanar},
            {"hextiledimage", hex_tiled_image},
            {"hextilednormalmap", hex_tiled_normal_map},
            {"UsdUVTexture", usd_texture},
            {"gltf_image",
             [](Call& call) {
                 const bool is_color = text_of(call.node.element, "type").starts_with("color");
                 return gltf_texel(call, is_color, call.graph.constant({0})) *
                        call.get("factor", 1);
             }},
            {"gltf_colorimage",
             [](Call& call) {
                 const Values color = gltf_texel(call, true, call.graph.constant({0})) *
                                      call.get("color", 1) * call.get("geomcolor", 1);
                 return swizzled(color, call.output == "outa" ? "a" : "rgb");
             }},
            {"gltf_normalmap",
             [](Call& call) {
                 return call.graph.normal_map(
                     gltf_texel(call, false, call.graph.constant({0.5f, 0.5f, 1})) * 2 - 1);
             }},
            {"gltf_iridescence_thickness",
             [](Call& call) {
                 return mix(call.get("thicknessMin", 100), call.get("thicknessMax", 400),
                            gltf_texel(call, false, call.graph.constant({0}))[1]);
             }},
            {"gltf_anisotropy_image", gltf_anisotropy}};
}

}  // namespace matprev::materialx
