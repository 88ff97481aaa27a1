#pragma once

#include "contract/frame_view.h"
#include "contract/model_info.h"

namespace matprev {

/// The pixels x <= column < x + width and y <= row < y + height.
struct Tile {
    int x = 0, y = 0, width = 0, height = 0;
};

/// What a kernel module offers. Only plain data crosses: no vectors, ownership or exceptions.
struct KernelApi {
    const char* build_id;  ///< First, so that a module of any other build can be told apart.
    Models models;
    /// Writes the tile's linear, premultiplied pixels into the whole frame's `image`.
    void (*render_tile)(const FrameView& frame, const Tile& tile, Rgba* image) noexcept;
};

}  // namespace matprev

/// The one symbol that a kernel module exports.
extern "C" [[gnu::visibility("default")]] const matprev::KernelApi* matprev_kernel();
