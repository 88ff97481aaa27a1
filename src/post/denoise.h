#pragma once

#include <functional>

#include "image/image.h"

namespace matprev {

/// Loads Open Image Denoise. Throws if this build or this machine does not have it.
void require_denoiser();

struct Guides {
    const Image &albedo, &normal;  ///< The layers of those names.
    bool catches_shadows;          ///< The background has noise too.
};

/// Is called now and then, and may throw to abandon the work.
using Checkpoint = std::function<void()>;

Image denoise(const Image& noisy, const Guides& guides, const Checkpoint& checkpoint);

}  // namespace matprev
