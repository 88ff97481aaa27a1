#pragma once

#include "render/progressive.h"

namespace matprev {

/// The error at which sampling stops, once the mean pixel has had this many samples.
double error_goal(const PictureSettings& settings, double samples);

/// Samples each pixel until the picture's estimated error is down to `settings.error_levels`.
/// `on_pass`, if given, gets the picture after each pass but the last.
Sampled render_adaptively(const KernelApi& kernel, const FrameView& frame,
                          const PictureSettings& settings, const OnProgress& on_progress,
                          const OnPass& on_pass);

}  // namespace matprev
