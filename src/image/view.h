#pragma once

#include "base/color.h"

namespace matprev {

/// The view transform: from linear and premultiplied to sRGB with straight alpha, rounded to the
/// nearest of the values 0, 1 / max_code, ..., 1. NaN becomes 0.
inline Rgba to_display(const Rgba& pixel, int max_code) {
    const auto round = [codes = float(max_code)](float value) {
        return value > 0 ? std::rint(min(value, 1.0f) * codes) * (1 / codes) : 0;
    };
    const Rgb color = pixel.alpha > 0 ? encode_srgb(pixel.rgb / pixel.alpha) : Rgb();
    return {{round(color.x), round(color.y), round(color.z)}, round(pixel.alpha)};
}

inline Rgba from_display(const Rgba& pixel) {
    return {decode_srgb(pixel.rgb) * pixel.alpha, pixel.alpha};
}

}  // namespace matprev
