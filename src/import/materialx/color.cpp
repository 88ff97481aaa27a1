#include "import/materialx/color.h"

#include <map>

namespace matprev {

std::optional<NamedColorSpace> NamedColorSpace::find(std::string_view name) {
    using enum Primaries;
    constexpr float adobe_gamma = 563.0f / 256;
    // MaterialX's own names, those of the Color Interop Forum, and OpenColorIO's usual ones.
    static const std::map<std::string, NamedColorSpace> by_name{
        {"lin_rec709", {}},
        {"lin_srgb", {}},
        {"linear", {}},
        {"none", {}},
        {"raw", {}},
        {"data", {}},
        {"srgb_texture", {rec709, srgb_curve}},
        {"srgb_rec709", {rec709, srgb_curve}},
        {"srgb_tx", {rec709, srgb_curve}},
        {"srgb", {rec709, srgb_curve}},
        {"g18_rec709", {rec709, 1.8f}},
        {"gamma18", {rec709, 1.8f}},
        {"g22_rec709", {rec709, 2.2f}},
        {"gamma22", {rec709, 2.2f}},
        {"rec709_display", {rec709, 2.4f}},
        {"gamma24", {rec709, 2.4f}},
        {"acescg", {ap1}},
        {"lin_ap1", {ap1}},
        {"g22_ap1", {ap1, 2.2f}},
        {"srgb_ap1", {ap1, srgb_curve}},
        {"lin_displayp3", {p3}},
        {"lin_p3d65", {p3}},
        {"srgb_displayp3", {p3, srgb_curve}},
        {"srgb_p3d65", {p3, srgb_curve}},
        {"lin_adobergb", {adobe}},
        {"adobergb", {adobe, adobe_gamma}},
        {"g22_adobergb", {adobe, adobe_gamma}}};
    constexpr std::string_view suffix = "_scene";
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    const auto found = by_name.find(lowercase(name));
    return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

Rgb NamedColorSpace::to_linear_rec709(const Rgb& color) const {
    const auto decode = [&](float value) {
        return gamma == srgb_curve ? decode_srgb(value)
                                   : std::copysign(pow(abs(value), gamma), value);
    };
    const Rgb linear{decode(color.x), decode(color.y), decode(color.z)};
    switch (primaries) {
        case Primaries::ap1: return acescg_to_rec709(linear);
        case Primaries::p3:
            return {dot(linear, {1.22494f, -0.22494f, 0}), dot(linear, {-0.042057f, 1.042057f, 0}),
                    dot(linear, {-0.019638f, -0.078636f, 1.098274f})};
        case Primaries::adobe:
            return {dot(linear, {1.398356f, -0.398356f, 0}), linear.y,
                    dot(linear, {0, -0.042929f, 1.042929f})};
        default: return linear;
    }
}

std::pair<Encoding, bool> NamedColorSpace::as_encoding() const {
    if (gamma != 1) return {Encoding::srgb, primaries == Primaries::rec709 && gamma == srgb_curve};
    if (primaries == Primaries::ap1) return {Encoding::acescg, true};
    return {Encoding::linear, primaries == Primaries::rec709};
}

}  // namespace matprev
