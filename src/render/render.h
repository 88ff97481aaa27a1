#pragma once

#include <functional>

#include "contract/kernel_api.h"
#include "image/image.h"

namespace matprev {

/// Hears what share of the work is done. Any thread may call it.
using OnProgress = std::function<void(double)>;

using TileFilter = std::function<bool(const Tile&)>;

/// Linear, premultiplied pixels. Tiles are independent, so the thread count changes none of them.
/// Those that `is_wanted` refuses stay zero.
Image render(const KernelApi& kernel, FrameView frame, const OnProgress& on_progress = {},
             const TileFilter& is_wanted = {});

}  // namespace matprev
