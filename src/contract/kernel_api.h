#pragma once

#include "contract/frame_view.h"
#include "contract/model_info.h"

namespace matprev {

/// Some consecutive samples of one pixel.
struct SampleRun {
    uint32_t x = 0, y = 0;
    uint32_t first = 0, count = 0;
    Rgba sum;  ///< The result: linear and premultiplied.
};

/// What a kernel module offers. Only plain data crosses: no vectors, ownership or exceptions.
struct KernelApi {
    const char* build_id;  ///< First, so that a module of any other build can be told apart.
    Models models;
    /// Adds each run's samples to its `sum`. No pixel is ever given more than `max_samples`.
    void (*trace)(const FrameView& frame, std::span<SampleRun> runs, uint32_t max_samples) noexcept;
};

}  // namespace matprev

/// The one symbol that a kernel module exports.
extern "C" [[gnu::visibility("default")]] const matprev::KernelApi* matprev_kernel();
