#pragma once

#include "compare/significance.h"
#include "render/render.h"

namespace matprev {

/// The samples that `estimate` takes when asked for `samples`: whole passes, and enough of them to
/// tell small changes from noise.
int samples_for_estimate(int samples);

/// Renders the frame in independent passes, whose spread measures the noise.
Estimate estimate(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress);

/// An image whose alpha is the objects' coverage.
Image render_coverage(const KernelApi& kernel, FrameView frame);

}  // namespace matprev
