// Colour adjustment and compositing.

#include "import/materialx/formulas.h"

namespace matprev::materialx {
namespace {

using Function = NodeTable::mapped_type;

Values with_alpha(Values rgb, Value alpha) {
    rgb = first(rgb, 3);
    rgb.push_back(alpha);
    return rgb;
}

/// A node that changes red, green and blue, and leaves alpha alone.
Function adjustment(const std::function<Values(Call&, const Values&)>& formula,
                    float fallback = 0) {
    return [=](Call& call) {
        const Values color = first(call.get("in", fallback), 4);
        return with_alpha(formula(call, first(color, 3)), color[3]);
    };
}

Value quotient_or_zero(Value a, Value b) {
    return choose(less(absolute(b), b.like(1e-8f)), b.like(0), a / b);
}

Values rgb_to_hsv(const Values& rgb) {
    const Value r = rgb[0], g = rgb[1], b = rgb[2], value = largest(rgb);
    const Value chroma = value - minimum(minimum(r, g), b), zero = r.like(0);
    const Value saturation = choose(is_positive(value), chroma / value, zero);
    const Value sixths =
        choose(equal(r, value), (g - b) / chroma,
               choose(equal(g, value), (b - r) / chroma + 2, (r - g) / chroma + 4));
    return {choose(is_positive(saturation), fraction_of(sixths / 6), zero), saturation, value};
}

Values luminance_of(Call& call, const Values& rgb) { return {dot(rgb, luma_of(call))}; }

Values adjust_hsv(const Values& rgb, const Values& amount) {
    if (amount[0].is(0) && amount[1].is(1) && amount[2].is(1)) return rgb;
    const Values hsv = rgb_to_hsv(rgb);
    return hsv_to_rgb({hsv[0] + amount[0], hsv[1] * amount[1], hsv[2] * amount[2]});
}

Values contrasted(const Values& values, const Values& amount, const Values& pivot) {
    return (values - pivot) * amount + pivot;
}

Values correct_color(Call& call, const Values& given) {
    const Value one = given[0].like(1), lift = call.number("lift");
    Values rgb = adjust_hsv(given, {call.number("hue"), one, one});
    rgb = mix(Values{dot(rgb, default_luma(call.graph))}, rgb, call.number("saturation", 1));
    rgb = componentwise(signed_power, rgb, Values{one / call.number("gamma", 1)});
    rgb = (rgb * (1 - lift) + Values{lift}) * call.number("gain", 1);
    return contrasted(rgb, call.get("contrast", 1), call.get("contrastpivot", 0.5f)) *
           power(one.like(2), call.number("exposure"));
}

Function decoding(std::string_view name) {
    return adjustment([space = NamedColorSpace::find(name).value_or(NamedColorSpace())](
                          Call& /*call*/, const Values& rgb) {
        return to_rec709(space.to_linear(rgb), space.primaries);
    });
}

/// The Planckian locus by the splines of Kang et al. 2002, at a luminance of 1.
Values black_body(Call& call) {
    const Value kelvin =
        minimum(at_least(call.number("temperature", 5000), 800), call.graph.graph.constant(25000));
    const auto cubic = [](Value t, float a, float b, float c, float d) {
        return ((t * a + b) * t + c) * t + d;
    };
    const Value t = kelvin.like(1000) / kelvin, is_warm = less(kelvin, kelvin.like(4000));
    const Value x = choose(is_warm, cubic(t, -0.2661239f, -0.234358f, 0.8776956f, 0.17991f),
                           cubic(t, -3.0258469f, 2.1070379f, 0.2226347f, 0.24039f));
    const Value y =
        choose(less(kelvin, kelvin.like(2222)),
               cubic(x, -1.1063814f, -1.3481102f, 2.18555832f, -0.20219683f),
               choose(is_warm, cubic(x, -0.9549476f, -1.37418593f, 2.09137015f, -0.16748867f),
                      cubic(x, 3.081758f, -5.8733867f, 3.75112997f, -0.37001483f)));
    const Values xyz{x / y, x.like(1), (1 - x - y) / y};
    const auto channel = [&](const Rgb& row) {
        return at_least(dot(xyz, call.graph.constant(row)), 0);
    };
    return call.evaluator.to_working_space(
        {channel({3.2406f, -1.5372f, -0.4986f}), channel({-0.9689f, 1.8758f, 0.0415f}),
         channel({0.0557f, -0.204f, 1.057f})},
        Primaries::rec709);
}

/// `formula(fg, bg)` for each channel, faded in by `mix`.
Function blend_mode(Value (*formula)(Value, Value)) {
    return [=](Call& call) {
        const Values back = call.get("bg");
        return mix(back, componentwise(formula, call.get("fg"), back), call.get("mix", 1));
    };
}

/// The same for the operators of Porter and Duff, on premultiplied RGBA.
Function merge_mode(Values (*formula)(const Values&, const Values&)) {
    return [=](Call& call) {
        const Values back = first(call.get("bg"), 4);
        return mix(back, formula(first(call.get("fg"), 4), back), call.get("mix", 1));
    };
}

Values disjoint_over(const Values& fg, const Values& bg) {
    const Value sum = fg[3] + bg[3], one = sum.like(1);
    return with_alpha(fg + bg * choose(less(one, sum), quotient_or_zero(1 - fg[3], bg[3]), one),
                      minimum(sum, one));
}

}  // namespace

Values hsv_to_rgb(const Values& hsv) {
    const auto channel = [&](float hue) {
        const Value pure = saturate(absolute(fraction_of(hsv[0] + hue) * 6 - 3) - 1);
        return hsv[2] * mix(pure.like(1), pure, hsv[1]);
    };
    return {channel(0), channel(2.0f / 3), channel(1.0f / 3)};
}

NodeTable color_nodes() {
    using Color = const Values&;
    return {
        {"luminance", adjustment(luminance_of)},
        {"rgbtohsv", adjustment([](Call& /*call*/, Color rgb) { return rgb_to_hsv(rgb); })},
        {"hsvtorgb", adjustment([](Call& /*call*/, Color hsv) { return hsv_to_rgb(hsv); })},
        {"hsvadjust", adjustment([](Call& call, Color rgb) {
             return adjust_hsv(rgb, call.vector("amount", {0, 1, 1}));
         })},
        {"saturate", adjustment([](Call& call, Color rgb) {
             return mix(luminance_of(call, rgb), rgb, call.number("amount", 1));
         })},
        {"colorcorrect", adjustment(correct_color, 1)},
        {"contrast",
         [](Call& call) {
             return contrasted(call.get("in"), call.get("amount", 1), call.get("pivot", 0.5f));
         }},
        {"blackbody", black_body},
        {"srgb_texture_to_lin_rec709", decoding("srgb_texture")},
        {"g18_rec709_to_lin_rec709", decoding("g18_rec709")},
        {"g22_rec709_to_lin_rec709", decoding("g22_rec709")},
        {"rec709_display_to_lin_rec709", decoding("rec709_display")},
        {"acescg_to_lin_rec709", decoding("acescg")},
        {"g22_ap1_to_lin_rec709", decoding("g22_ap1")},
        {"adobergb_to_lin_rec709", decoding("adobergb")},
        {"lin_adobergb_to_lin_rec709", decoding("lin_adobergb")},
        {"srgb_displayp3_to_lin_rec709", decoding("srgb_displayp3")},
        {"lin_displayp3_to_lin_rec709", decoding("lin_displayp3")},

        {"premult",
         adjustment([](Call& call, Color rgb) { return rgb * component(call.get("in"), 3); })},
        {"unpremult", adjustment([](Call& call, Color rgb) {
             return componentwise(quotient_or_zero, rgb, Values{component(call.get("in"), 3)});
         })},
        {"inside", [](Call& call) { return call.get("in") * call.get("mask", 1); }},
        {"outside", [](Call& call) { return call.get("in") * (1 - call.get("mask")); }},
        {"plus", blend_mode([](Value fg, Value bg) { return bg + fg; })},
        {"minus", blend_mode([](Value fg, Value bg) { return bg - fg; })},
        {"difference", blend_mode([](Value fg, Value bg) { return absolute(bg - fg); })},
        {"burn", blend_mode([](Value fg, Value bg) { return quotient_or_zero(fg + bg - 1, fg); })},
        {"dodge", blend_mode([](Value fg, Value bg) { return quotient_or_zero(bg, 1 - fg); })},
        {"screen", blend_mode([](Value fg, Value bg) { return 1 - (1 - fg) * (1 - bg); })},
        {"overlay", blend_mode([](Value fg, Value bg) {
             return choose(less(bg, bg.like(0.5f)), fg * bg * 2, 1 - (1 - fg) * (1 - bg) * 2);
         })},
        {"over", merge_mode([](Color fg, Color bg) { return fg + bg * (1 - fg[3]); })},
        {"in", merge_mode([](Color fg, Color bg) { return fg * bg[3]; })},
        {"out", merge_mode([](Color fg, Color bg) { return fg * (1 - bg[3]); })},
        {"mask", merge_mode([](Color fg, Color bg) { return bg * fg[3]; })},
        {"matte", merge_mode([](Color fg, Color bg) {
             return with_alpha(fg * fg[3], fg[3]) + bg * (1 - fg[3]);
         })},
        {"disjointover", merge_mode(disjoint_over)}};
}

}  // namespace matprev::materialx
