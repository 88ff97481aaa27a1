#pragma once

#include "regression/significance.h"
#include "render/render.h"

namespace matprev {

/// What to give `estimate`: whole passes, and enough samples to tell small changes from noise.
int samples_for_estimate(const RenderSettings& settings);

/// Renders the frame in independent passes, whose spread measures the noise.
Estimate estimate(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress);

/// An image whose alpha is the objects' coverage.
Image render_coverage(const KernelApi& kernel, FrameView frame);

}  // namespace matprev
