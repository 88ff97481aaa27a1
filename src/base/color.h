#pragma once

#include <array>

#include "base/vector.h"

namespace matprev {

/// One colour with Rec. 709 primaries.
using Rgb = Vector3<float>;

/// The luminance that a linear value of 1 stands for.
inline constexpr float nits_at_white = 1000;

/// A texel or pixel, laid out so that one 16-byte load fetches it.
struct alignas(16) Rgba {
    Rgb rgb;
    float alpha = 0;

    Rgba& operator+=(const Rgba& other) { return *this = {rgb + other.rgb, alpha + other.alpha}; }
    friend Rgba operator*(const Rgba& a, float b) { return {a.rgb * b, a.alpha * b}; }
    friend Rgba operator-(const Rgba& a, const Rgba& b) {
        return {a.rgb - b.rgb, a.alpha - b.alpha};
    }
    float channel(size_t index) const { return std::array{rgb.x, rgb.y, rgb.z, alpha}[index]; }
    bool operator==(const Rgba&) const = default;
};

template <class T>
T luminance(const Vector3<T>& color) {
    return dot(color, Vector3<T>(Rgb(0.2126f, 0.7152f, 0.0722f)));
}

/// The transfer function of IEC 61966-2-1, continued above 1.
template <class T>
T encode_srgb(T linear) {
    return select(linear <= 0.0031308f, linear * 12.92f,
                  pow(linear, T(1 / 2.4f)) * 1.055f - 0.055f);
}

template <class T>
T decode_srgb(T encoded) {
    return select(encoded <= 0.04045f, encoded / 12.92f, pow((encoded + 0.055f) / 1.055f, T(2.4f)));
}

template <class T>
Vector3<T> encode_srgb(const Vector3<T>& color) {
    return {encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z)};
}

template <class T>
Vector3<T> decode_srgb(const Vector3<T>& color) {
    return {decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z)};
}

}  // namespace matprev
