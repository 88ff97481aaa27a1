#pragma once

#include <cstdint>
#include <span>

#include "base/color.h"

namespace matprev {

/// One level of a mip chain. Rows run from the top of the image down.
struct alignas(16) MipLevel {
    uint32_t first_texel = 0;
    float width = 0, height = 0, unused = 0;
};

enum class Channel : uint8_t { red, green, blue, alpha, all };

/// What a coordinate outside 0 to 1 finds.
enum class Wrap : uint8_t { repeat, clamp, mirror, border };

struct Sampler {
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    bool nearest = false;
    Rgba border{{}, 0};  ///< Also what a missing UDIM tile gives.

    bool operator==(const Sampler&) const = default;
};

/// A value from 0 to 2^32 in 16 bits. Up to `one` it is (code / one)^2, which is as fine as a
/// 16-bit image. The codes above count floats from 1 upward, without their `dropped_bits`.
struct WideCode {
    static constexpr uint32_t one = 0xc000, bits_of_one = 0x3f800000;
    static constexpr int dropped_bits = 14;
};

/// UDIM tile 1001 + u + 10 v covers the unit square at (u, v).
inline constexpr uint32_t udim_columns = 10;

/// One of `texels`, `codes` and `wide_codes` is set.
struct TextureView {
    const Rgba* texels = nullptr;
    std::span<const MipLevel> levels;
    /// Red, green, blue and alpha codes, from the low byte up.
    const uint32_t* codes = nullptr;
    const float* code_values = nullptr;  ///< What each code of a colour channel stands for.
    /// WideCodes in pairs, the low half first.
    const uint32_t* wide_codes = nullptr;
    uint32_t wide_channels = 0;  ///< 3 or 4.

    Channel channel = Channel::all;  ///< The one that is copied to red, green and blue.
    Sampler sampler{};
    /// UDIM tiles from 1001 on, which are looked up in its place. A missing one has no levels.
    const TextureView* tiles = nullptr;
    uint32_t tile_count = 0;
};

}  // namespace matprev
