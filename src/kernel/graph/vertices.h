#pragma once

#include "contract/frame_view.h"

namespace matprev {

/// KernelApi::shift_vertices.
void shift_vertices(const FrameView& frame, const ObjectView& object, uint32_t slot,
                    const GraphView& program, Float3* shifts) noexcept;

}  // namespace matprev
