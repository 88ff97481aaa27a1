#pragma once

#include <optional>

#include "render/render.h"
#include "spec/render_settings.h"

namespace matprev {

struct Sampled {
    Image image;
    int samples = 0;
    /// The RMS difference from another seed's picture as displayed, over sqrt(2), in levels of 255.
    /// It is measured only under a noise target or a time limit.
    std::optional<double> noise_levels{};
};

using OnPass = std::function<void(const Sampled&)>;

/// Renders until the samples, the noise target or the time limit is reached. `on_pass`, if given,
/// gets a picture of one sample, which may be smaller than asked for, and then better ones, but not
/// the last.
Sampled render_progressively(const KernelApi& kernel, const FrameView& frame,
                             const PictureSettings& settings, const OnProgress& on_progress,
                             const OnPass& on_pass);

}  // namespace matprev
