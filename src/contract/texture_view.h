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

struct TextureView {
    const Rgba* texels = nullptr;
    std::span<const MipLevel> levels;
    /// In place of `texels`: red, green, blue and alpha codes, from the low byte up.
    const uint32_t* codes = nullptr;
    const float* code_values = nullptr;  ///< What each code of a colour channel stands for.
};

}  // namespace matprev
