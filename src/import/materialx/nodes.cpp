// The nodes of MaterialX's standard library that a Signal can pass through.

#include <fmt/format.h>

#include <functional>

#include "import/materialx/color.h"
#include "import/materialx/graph.h"

namespace matprev::materialx {
namespace {

using Follows = Term::Follows;

/// One use of a node.
struct Call {
    Graph& graph;
    Element node;

    Signal get(const char* name, const Signal& fallback) const {
        const Element port = graph.input(node, name);
        return port.empty() ? fallback : graph.evaluate(port);
    }
    Signal get(const char* name, double fallback) const {
        return get(name, Signal{{Term{fallback}}});
    }
    std::string text(const char* name) const {
        return graph.origin_of(graph.input(node, name)).attribute("value").value();
    }

    /// `formula` of the inputs' terms, for each channel of the result.
    template <class Formula, class... Inputs>
    Signal each(const Formula& formula, const Inputs&... inputs) const {
        Signal result;
        for (size_t channel = 0; channel < channels_of(node); ++channel)
            result.terms.push_back(formula(inputs[channel]...));
        return result;
    }
};

Signal mesh_uv() { return Signal::following(Follows::uv, 2); }

Encoding encoding_of(Graph& graph, Element image, Element file) {
    // Only colours have a colour space.
    if (!text_of(image, "type").starts_with("color")) return Encoding::linear;
    const Element holder = graph.origin_of(file);
    const bool is_tagged =
        !text_of(file, "colorspace").empty() || !text_of(image, "colorspace").empty();
    const std::string name =
        inherited(is_tagged && !holder.attribute("colorspace") ? file : holder, "colorspace");
    const auto space = NamedColorSpace::find(name);
    if (!space) {
        if (!name.empty()) {
            graph.warn(file, fmt::format("the colour space \"{}\" is unknown; reading integers as "
                                         "sRGB and floats as linear",
                                         excerpt(name)));
        }
        return Encoding::automatic;
    }
    const auto [encoding, is_exact] = space->as_encoding();
    if (!is_exact) {
        graph.warn(file, fmt::format("an image in \"{}\" is read as {}", excerpt(name),
                                     encoding_names[size_t(encoding)]));
    }
    return encoding;
}

Signal look_up(const Call& call, const Signal& uv) {
    const Element file = call.graph.input(call.node, "file");
    if (!file) return call.get("default", 0);
    call.graph.input(call.node, "default");  // Unused: a missing file is an error.

    std::string name = inherited(call.graph.origin_of(file), "fileprefix") + call.text("file");
    if (const size_t token = name.find("<UDIM>"); token != std::string::npos) {
        name.replace(token, 6, "1001");
        call.graph.warn(file, "of a UDIM set, only tile 1001 is used");
    }
    for (size_t axis = 0; axis < 2; ++axis) {
        if (!uv[axis].is_constant() &&
            (uv[axis].follows != Follows::uv || uv[axis].channel != axis))
            throw NotUnderstood("has coordinates that are more than UVs scaled and shifted");
    }
    TextureSpec image;
    image.file = name;
    image.encoding = encoding_of(call.graph, call.node, file);
    image.tiling = {float(uv[0].scale), float(uv[1].scale)};
    image.offset = {float(uv[0].bias), float(uv[1].bias)};
    return Signal::following(Follows::image, channels_of(call.node), image);
}

Signal tiled_image(const Call& call) {
    const Signal uv = call.get("texcoord", mesh_uv()), tiling = call.get("uvtiling", 1),
                 offset = call.get("uvoffset", 0), image = call.get("realworldimagesize", 1),
                 tile = call.get("realworldtilesize", 1);
    const auto along = [&](size_t axis) {
        return (uv[axis] * tiling[axis] - offset[axis]) / image[axis] * tile[axis];
    };
    return look_up(call, {{along(0), along(1)}});
}

Signal place_2d(const Call& call) {
    if (call.get("rotate", 0)[0].constant() != 0)
        call.graph.warn(call.node,
                        fmt::format("the rotation of {} is ignored", describe(call.node)));
    const bool shifts_first = call.get("operationorder", 0)[0].constant() != 0;
    return call.each(
        [&](const Term& uv, const Term& pivot, const Term& scale, const Term& offset) {
            return (uv - pivot) / scale - (shifts_first ? offset / scale : offset) + pivot;
        },
        call.get("texcoord", 0), call.get("pivot", 0), call.get("scale", 1), call.get("offset", 0));
}

Signal primvar(const Call& call) {
    const std::string name = call.text("geomprop");
    if (channels_of(call.node) != 2)
        throw NotUnderstood(fmt::format("reads \"{}\" from the mesh", excerpt(name)));
    call.graph.input(call.node, "default");
    return mesh_uv();  // A mesh has one set, whatever it is called.
}

Signal own_direction(const Call& call) {
    call.text("space");
    return Signal::following(Follows::geometry, 3);
}

Signal normal_map(const Call& call) {
    if (call.text("space") == "object") throw NotUnderstood("is in object space");
    for (const char* axis : {"normal", "tangent", "bitangent"}) {
        const Term given = call.get(axis, Signal::following(Follows::geometry, 1))[0];
        if (given.follows != Follows::geometry)
            call.graph.warn(call.node,
                            fmt::format("the {} of {} is ignored", axis, describe(call.node)));
    }
    const Signal scale = call.get("scale", 1);
    Signal map = call.get("in", Signal{{Term{0.5}, Term{0.5}, Term{1}}});
    if (abs(scale[0].constant()) != abs(scale[1].constant()))
        call.graph.warn(
            call.node, fmt::format("{} gets its first scale along both axes", describe(call.node)));
    const auto signed_by = [&](size_t axis) {
        return scale[axis].bias < 0 ? Term{1} - map[axis] : map[axis];
    };
    return {{signed_by(0), signed_by(1), map[2]}, abs(scale[0].bias)};
}

Signal convert(const Call& call) {
    Signal signal = call.get("in", 0);
    const size_t count = channels_of(call.node);
    if (signal.terms.size() == 1) signal.terms.assign(count, Term(signal[0]));
    while (signal.terms.size() < count)
        signal.terms.push_back({signal.terms.size() == 3 ? 1.0 : 0.0});
    signal.terms.resize(count);
    return signal;
}

Signal combine(const Call& call) {
    Signal joined;
    for (const char* name : {"in1", "in2", "in3", "in4"}) {
        const Signal part = call.get(name, 0);
        for (size_t channel = 0; channel < part.terms.size(); ++channel)
            joined.terms.push_back(part[channel]);
    }
    joined.terms.resize(channels_of(call.node));
    return joined;
}

Signal extract(const Call& call) {
    return {{call.get("in", 0)[size_t(std::clamp(call.get("index", 0)[0].constant(), 0.0, 4.0))]}};
}

/// A varying term passes only if its values at 0 and 1 need no clamping.
Term clamped(const Term& value, const Term& low, const Term& high) {
    const auto limit = [&](double number) {
        return min(max(number, low.constant()), high.constant());
    };
    if (value.is_constant()) return {limit(value.bias)};
    const bool is_idle = limit(value.bias) == value.bias &&
                         limit(value.bias + value.scale) == value.bias + value.scale;
    if (!is_idle) throw NotUnderstood("clamps an image");
    return value;
}

Signal normalized(const Call& call) {
    Signal signal = call.get("in", 0);
    if (!signal.normal_strength && signal[0].follows != Follows::geometry)
        throw NotUnderstood("is not given a normal");
    return signal;
}

Signal remap(const Call& call) {
    return call.each(
        [](const Term& value, const Term& in_low, const Term& in_high, const Term& low,
           const Term& high) { return low + (value - in_low) * (high - low) / (in_high - in_low); },
        call.get("in", 0), call.get("inlow", 0), call.get("inhigh", 1), call.get("outlow", 0),
        call.get("outhigh", 1));
}

Signal blend(const Call& call) {
    const Signal share = call.get("mix", 0);
    // The side that does not show need not be understood.
    if (share.terms.size() == 1 && share[0].is_constant() &&
        (share[0].bias == 0 || share[0].bias == 1)) {
        call.graph.input(call.node, share[0].bias == 0 ? "fg" : "bg");
        return call.get(share[0].bias == 0 ? "bg" : "fg", 0);
    }
    return call.each([](const Term& back, const Term& front,
                        const Term& amount) { return back + (front - back) * amount; },
                     call.get("bg", 0), call.get("fg", 0), share);
}

Term power(const Term& base, const Term& exponent) {
    return exponent.constant() == 1 ? base : Term{std::pow(base.constant(), exponent.bias)};
}

using Evaluator = std::function<Signal(const Call&)>;

/// A node of `in1` and `in2`, the second of which defaults to `neutral`.
Evaluator binary(const std::function<Term(const Term&, const Term&)>& formula, double neutral) {
    return [=](const Call& call) {
        return call.each(formula, call.get("in1", 0), call.get("in2", neutral));
    };
}

Signal passed_on(const Call& call) {
    call.text("note");
    return call.get("in", 0);
}

}  // namespace

Signal evaluate_node(Graph& graph, Element node) {
    static const Term unlimited{any_number.high}, unlimited_below{any_number.low};
    static const std::map<std::string_view, Evaluator> by_kind{
        {"image", [](const Call& call) { return look_up(call, call.get("texcoord", mesh_uv())); }},
        {"tiledimage", tiled_image},
        {"normalmap", normal_map},
        {"texcoord", [](const Call& /*call*/) { return mesh_uv(); }},
        {"geompropvalue", primvar},
        {"place2d", place_2d},
        {"normal", own_direction},
        {"tangent", own_direction},
        {"bitangent", own_direction},
        {"normalize", normalized},
        {"constant", [](const Call& call) { return call.get("value", 0); }},
        {"dot", passed_on},
        {"separate2", passed_on},
        {"separate3", passed_on},
        {"separate4", passed_on},
        {"extract", extract},
        {"swizzle",
         [](const Call& call) { return swizzle(call.get("in", 0), call.text("channels")); }},
        {"convert", convert},
        {"combine2", combine},
        {"combine3", combine},
        {"combine4", combine},
        {"add", binary(std::plus(), 0)},
        {"subtract", binary(std::minus(), 0)},
        {"multiply", binary(std::multiplies(), 1)},
        {"divide", binary(std::divides(), 1)},
        {"power", binary(power, 1)},
        {"min",
         binary([](const Term& a, const Term& b) { return clamped(a, unlimited_below, b); }, 0)},
        {"max", binary([](const Term& a, const Term& b) { return clamped(a, b, unlimited); }, 0)},
        {"clamp",
         [](const Call& call) {
             return call.each(clamped, call.get("in", 0), call.get("low", 0), call.get("high", 1));
         }},
        {"invert",
         [](const Call& call) {
             return call.each(std::minus(), call.get("amount", 1), call.get("in", 0));
         }},
        {"remap", remap},
        {"mix", blend}};
    const auto found = by_kind.find(node.name());
    if (found == by_kind.end()) throw NotUnderstood("is not a node that matprev knows");
    return found->second({graph, node});
}

}  // namespace matprev::materialx
