#pragma once

#include <optional>

#include "render/render.h"
#include "spec/render_settings.h"

namespace matprev {

/// What was spent on a picture, and how clean that made it, in levels of 255.
struct SamplingStats {
    int samples = 0;  ///< For the mean pixel.
    /// The RMS difference from another seed's picture as displayed, over sqrt(2). It is measured
    /// only under a noise target or a time limit.
    std::optional<double> noise_levels{};
    std::optional<double> error_levels{};  ///< As adaptive sampling estimates it.
};

struct Sampled : SamplingStats {
    Image image;
};

using OnPass = std::function<void(const Sampled&)>;

/// Renders until the samples, the goal for the error or the noise, or the time limit is reached.
/// `on_pass`, if given, gets a picture of one sample, which may be smaller than asked for, and then
/// better ones, but not the last.
Sampled render_progressively(const KernelApi& kernel, const FrameView& frame,
                             const PictureSettings& settings, const OnProgress& on_progress,
                             const OnPass& on_pass);

}  // namespace matprev
