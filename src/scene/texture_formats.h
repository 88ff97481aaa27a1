#pragma once

#include <bit>
#include <cmath>

#include "contract/texture_view.h"
#include "image/mips.h"

// The compact forms of a texel, as pixel formats for image/mips.h.
namespace matprev {

class CodedPixels {
public:
    explicit CodedPixels(const CodeValues& values) : values_(values), nearest_(steps + 1) {
        for (size_t step = 0, code = 0; step <= steps; ++step) {
            while (code < 255 && values[code] + values[code + 1] < 2 * float(step) / steps) ++code;
            nearest_[step] = uint8_t(code);
        }
    }

    Rgba load(const Codes& pixel) const {
        return {{values_[pixel[0]], values_[pixel[1]], values_[pixel[2]]}, alpha(pixel)};
    }

    static float alpha(const Codes& pixel) { return float(pixel[3]) * (1.0f / 255); }

    /// Ties go up and down by turns, or the levels would drift.
    Codes store(const Rgba& value, int place) const {
        const float nudge = place % 2 == 0 ? -0.7f : 1.7f;
        const auto code = [&](float x) {
            return nearest_[size_t(std::clamp(x * steps + nudge, 0.0f, float(steps)))];
        };
        return {code(value.rgb.x), code(value.rgb.y), code(value.rgb.z),
                uint8_t(value.alpha * 255 + (place % 2 == 0 ? 0.49f : 0.51f))};
    }

private:
    static constexpr size_t steps = 1 << 15;

    const CodeValues& values_;
    std::vector<uint8_t> nearest_;
};

template <size_t channels>
using WideCodes = std::array<uint16_t, channels>;

/// Three or four WideCodes.
template <size_t channels>
struct WidePixels {
    static Rgba load(const WideCodes<channels>& pixel) {
        return {{value_of(pixel[0]), value_of(pixel[1]), value_of(pixel[2])}, alpha(pixel)};
    }

    static float alpha(const WideCodes<channels>& pixel) {
        return channels == 4 ? value_of(pixel.back()) : 1;
    }

    static WideCodes<channels> store(const Rgba& value, int /*place*/) {
        WideCodes<channels> pixel{code_of(value.rgb.x), code_of(value.rgb.y), code_of(value.rgb.z)};
        if constexpr (channels == 4) pixel[3] = code_of(value.alpha);
        return pixel;
    }

private:
    static float value_of(uint32_t code) {
        if (code <= WideCode::one) return square(float(code) * (1.0f / WideCode::one));
        return std::bit_cast<float>(((code - WideCode::one) << WideCode::dropped_bits) +
                                    WideCode::bits_of_one);
    }

    static uint16_t code_of(float value) {
        if (value <= 1) return uint16_t(int(std::sqrt(value) * (2 * WideCode::one) + 1) / 2);
        const uint32_t halves = (std::bit_cast<uint32_t>(value) - WideCode::bits_of_one) >>
                                (WideCode::dropped_bits - 1);
        return uint16_t(std::min(WideCode::one + (halves + 1) / 2, 0xffffU));
    }
};

}  // namespace matprev
