#include "post/view_transform.h"

#include "image/paint.h"
#include "image/view.h"
#include "post/ocio.h"

namespace matprev {
namespace {

/// Khronos PBR Neutral, 2024.
Rgb neutral(const Rgb& light) {
    constexpr float fresnel = 0.04f, knee = 0.8f - fresnel, desaturation = 0.15f;
    const float lowest = min(min_component(light), 2 * fresnel);
    const Rgb color = light - Rgb(lowest - square(lowest) / (4 * fresnel));
    const float peak = max_component(color);
    if (peak <= knee) return color;
    const float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
    return mix(Rgb(new_peak), color * (new_peak / peak),
               1 / (desaturation * (peak - new_peak) + 1));
}

/// Stephen Hill's fit of ACES 1's rendering transform and its output transform for sRGB.
Rgb filmic(const Rgb& light) {
    const Rgb wide{dot(light, {0.59719f, 0.35458f, 0.04823f}),
                   dot(light, {0.076f, 0.90834f, 0.01566f}),
                   dot(light, {0.0284f, 0.13383f, 0.83777f})};
    const Rgb toned = (wide * (wide + Rgb(0.0245786f)) - Rgb(0.000090537f)) /
                      (wide * (wide * 0.983729f + Rgb(0.432951f)) + Rgb(0.238081f));
    return {dot(toned, {1.60475f, -0.53108f, -0.07367f}),
            dot(toned, {-0.10208f, 1.10813f, -0.00605f}),
            dot(toned, {-0.00327f, -0.07276f, 1.07602f})};
}

}  // namespace

void load_view(View& view, const LoadContext& context) {
    if (view.tone_map == ToneMap::ocio) view.ocio.transform = load_ocio(view.ocio, context);
}

Image apply_view(const Image& linear, const View& view) {
    // Far into white under any view, yet safe to square.
    const Rgb brightest(1e12f);
    const auto gain = float(std::exp2(view.exposure_stops));
    Image shown = generate(linear.width, linear.height, [&](int x, int y) {
        const Rgba& pixel = linear.at(x, y);
        const Rgb light = min_each(straight_color(pixel) * gain, brightest);
        switch (view.tone_map) {
            case ToneMap::standard: return Rgba{encode_srgb(light), pixel.alpha};
            case ToneMap::neutral: return Rgba{encode_srgb(neutral(light)), pixel.alpha};
            case ToneMap::filmic: return Rgba{encode_srgb(filmic(light)), pixel.alpha};
            default: return Rgba{light, pixel.alpha};
        }
    });
    if (view.tone_map == ToneMap::ocio) apply_ocio(view.ocio, shown);
    return shown;
}

Image as_png_values(const Image& linear, const View& view, int bits) {
    Image shown = apply_view(linear, view);
    if (bits == 8) return dither(shown);
    for (Rgba& pixel : shown.pixels) pixel = to_codes(pixel, 65535);
    return shown;
}

bool is_srgb_display(const View& view) {
    return view.tone_map != ToneMap::ocio ||
           lowercase(ocio_display_name(view.ocio)).find("srgb") != std::string::npos;
}

}  // namespace matprev
