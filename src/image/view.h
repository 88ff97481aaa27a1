#pragma once

#include "image/image.h"

namespace matprev {

inline Rgb straight_color(const Rgba& premultiplied) {
    return premultiplied.alpha > 0 ? premultiplied.rgb / premultiplied.alpha : Rgb();
}

/// The nearest of the values 0, 1 / max_code, ..., 1 in each channel. NaN becomes 0.
inline Rgba to_codes(const Rgba& shown, int max_code) {
    const auto round = [codes = float(max_code)](float value) {
        return value > 0 ? std::rint(min(value, 1.0f) * codes) * (1 / codes) : 0;
    };
    return {{round(shown.rgb.x), round(shown.rgb.y), round(shown.rgb.z)}, round(shown.alpha)};
}

/// The standard view: from linear and premultiplied to sRGB codes with straight alpha.
inline Rgba to_display(const Rgba& pixel, int max_code) {
    return to_codes({encode_srgb(straight_color(pixel)), pixel.alpha}, max_code);
}

/// Marks a PNG whose colours went through `dither`.
inline constexpr const char* dither_key = "matprev.dither";

/// Rounds to 8 bits with a fixed pattern that hides the bands of slow gradients. Flat colours,
/// edges and noise take the nearest code.
Image dither(const Image& shown);

inline Rgba from_display(const Rgba& pixel) {
    return {decode_srgb(pixel.rgb) * pixel.alpha, pixel.alpha};
}

}  // namespace matprev
