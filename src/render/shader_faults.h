#pragma once

#include "base/diagnostics.h"
#include "contract/frame_view.h"

namespace matprev {

/// Throws if a shader has run an endless loop while the frame was rendered.
void require_shaders_ended(const FrameView& frame);

/// What else has gone wrong in its shaders since the last call.
Warnings take_shader_warnings(const FrameView& frame);

}  // namespace matprev
