#pragma once

#include "batch/loader.h"
#include "render/kernel.h"

namespace matprev {

/// Times a small picture of the item, and scales that up to one of its frames.
double estimate_frame_seconds(const LoadedItem& item, const Kernel& kernel, int threads);

}  // namespace matprev
