#pragma once

#include "image/image.h"

namespace matprev {

/// Loads Open Image Denoise. Throws if this build or this machine does not have it.
void require_denoiser();

struct Guides {
    const Image &albedo, &normal;  ///< The layers of those names.
    bool catches_shadows;          ///< The background has noise too.
};

Image denoise(const Image& noisy, const Guides& guides);

}  // namespace matprev
