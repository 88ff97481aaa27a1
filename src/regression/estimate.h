#pragma once

#include "regression/significance.h"
#include "render/render.h"
#include "spec/render_settings.h"

namespace matprev {

/// The samples for an Estimate: whole passes, and enough to tell small changes from noise.
int samples_for_estimate(const PictureSettings& settings);

/// One of the Estimate's independent passes. Its random numbers depend only on the frame's seed,
/// its samples and `pass`.
Image render_pass(const KernelApi& kernel, FrameView frame, int pass);

/// Renders the passes that follow `first_pass`. Their spread measures the noise.
Estimate complete_estimate(const KernelApi& kernel, const FrameView& frame, const Image& first_pass,
                           const OnProgress& on_progress);

/// An image whose alpha is the objects' coverage, for scoring only them. There is none if they
/// cover all or nothing, or if the background is transparent and alpha says as much.
std::optional<Image> render_object_mask(const KernelApi& kernel, FrameView frame);

}  // namespace matprev
