#include "import/materialx/color.h"

#include <map>

#include "base/transform.h"
#include "image/primaries.h"

namespace matprev::materialx {
namespace {

Affine<float> matrix_to_rec709(Primaries from) {
    switch (from) {
        case Primaries::ap1:
            return {acescg_to_rec709({1, 0, 0}),
                    acescg_to_rec709({0, 1, 0}),
                    acescg_to_rec709({0, 0, 1}),
                    {}};
        case Primaries::ap0:
            return {{2.521686f, -0.27648f, -0.015378f},
                    {-1.134131f, 1.372719f, -0.152975f},
                    {-0.387555f, -0.096239f, 1.168353f},
                    {}};
        case Primaries::p3:
            return {{1.22494f, -0.042057f, -0.019638f},
                    {-0.22494f, 1.042057f, -0.078636f},
                    {0, 0, 1.098274f},
                    {}};
        case Primaries::adobe:
            return {{1.398356f, 0, 0}, {-0.398356f, 1, -0.042929f}, {0, 0, 1.042929f}, {}};
        case Primaries::rec2020:
            return {{1.660491f, -0.12455f, -0.018151f},
                    {-0.587641f, 1.1329f, -0.100579f},
                    {-0.07285f, -0.008349f, 1.11873f},
                    {}};
        default: return {};
    }
}

Values transformed(const Affine<float>& m, Values color) {
    const Value r = color[0], g = color[1], b = color[2];
    color[0] = r * m.x.x + g * m.y.x + b * m.z.x;
    color[1] = r * m.x.y + g * m.y.y + b * m.z.y;
    color[2] = r * m.x.z + g * m.y.z + b * m.z.z;
    return color;
}

}  // namespace

std::optional<NamedColorSpace> NamedColorSpace::find(std::string_view name) {
    using enum Primaries;
    constexpr float adobe_gamma = 563.0f / 256;
    // MaterialX's own names, those of the Color Interop Forum, and OpenColorIO's usual ones.
    static const std::map<std::string, NamedColorSpace> by_name{
        {"lin_rec709", {}},
        {"lin_srgb", {}},
        {"linear", {}},
        {"linear rec.709 (srgb)", {}},
        {"utility - linear - srgb", {}},
        {"srgb_texture", {rec709, srgb_curve}},
        {"srgb_rec709", {rec709, srgb_curve}},
        {"srgb_tx", {rec709, srgb_curve}},
        {"srgb", {rec709, srgb_curve}},
        {"srgb - texture", {rec709, srgb_curve}},
        {"utility - srgb - texture", {rec709, srgb_curve}},
        {"srgb encoded rec.709 (srgb)", {rec709, srgb_curve}},
        {"g18_rec709", {rec709, 1.8f}},
        {"gamma18", {rec709, 1.8f}},
        {"g22_rec709", {rec709, 2.2f}},
        {"gamma22", {rec709, 2.2f}},
        {"rec709_display", {rec709, 2.4f}},
        {"gamma24", {rec709, 2.4f}},
        {"g24_rec709", {rec709, 2.4f}},
        {"gamma 2.4 encoded rec.709", {rec709, 2.4f}},
        {"aces2065-1", {ap0}},
        {"lin_ap0", {ap0}},
        {"lin_rec2020", {rec2020}},
        {"linear rec.2020", {rec2020}},
        {"acescg", {ap1}},
        {"aces - acescg", {ap1}},
        {"lin_ap1", {ap1}},
        {"g22_ap1", {ap1, 2.2f}},
        {"srgb_ap1", {ap1, srgb_curve}},
        {"lin_displayp3", {p3}},
        {"lin_p3d65", {p3}},
        {"srgb_displayp3", {p3, srgb_curve}},
        {"srgb_p3d65", {p3, srgb_curve}},
        {"linear p3-d65", {p3}},
        {"srgb encoded p3-d65", {p3, srgb_curve}},
        {"gamma 2.2 encoded adobergb", {adobe, adobe_gamma}},
        {"lin_adobergb", {adobe}},
        {"adobergb", {adobe, adobe_gamma}},
        {"g22_adobergb", {adobe, adobe_gamma}}};
    constexpr std::string_view suffix = "_scene";
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    const auto found = by_name.find(lowercase(name));
    return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

bool is_data_space(std::string_view name) {
    const std::string word = lowercase(name);
    return word == "none" || word == "raw" || word == "data" || word == "utility - raw" ||
           word == "non-color";
}

Values NamedColorSpace::to_linear(Values color) const {
    if (gamma == 1) return color;
    for (Value& x : std::span(color).first(3)) {
        x = gamma == srgb_curve ? from_srgb(x) : apply(Op::pow, x, x.like(gamma));
    }
    return color;
}

Values to_rec709(Values color, Primaries from) {
    return transformed(matrix_to_rec709(from), std::move(color));
}

Values from_rec709(Values color, Primaries to) {
    return transformed(matrix_to_rec709(to).inverse(), std::move(color));
}

}  // namespace matprev::materialx
