#pragma once

#include "render/emitters.h"
#include "render/render.h"

namespace matprev {

/// A frame with all that its paths share: the optics of its surfaces, its emitters, its photons and
/// its bounce cache. Their effort is in proportion to the frame's samples.
class PreparedFrame {
public:
    /// This counts as no progress, but `on_progress` can still cancel it.
    PreparedFrame(const KernelApi& kernel, const FrameView& frame, const OnProgress& on_progress);
    PreparedFrame(const PreparedFrame&) = delete;
    PreparedFrame& operator=(const PreparedFrame&) = delete;

    const FrameView& view() const { return view_; }

private:
    FrameView view_;
    std::vector<ObjectView> objects_;
    std::vector<SurfaceOptics> optics_;
    EmitterTable emitters_;
    std::vector<CausticMap::Cell> caustics_;
    std::vector<Rgba> bounce_cache_;
};

}  // namespace matprev
