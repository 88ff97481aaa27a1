#pragma once

#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

/// One picture to make: a frame of the turntable, and the files that it goes to.
struct Shot {
    int frame = 1;
    std::vector<fs::path> files;
};

struct RenderJob {
    std::vector<Shot> shots;
    std::vector<fs::path> animations{};  ///< Each gets all the shots.
    double frames_per_second = 0;        ///< 0 is the default.
};

/// Its effort is the highest of any shot.
struct RenderSummary : SamplingStats {
    double seconds = 0;  ///< From decoded inputs to the last pixel.
    Words files{};
};

/// Renders and writes the shots of what is loaded.
RenderSummary render_shots(Renderer& renderer, const RenderJob& job, const Listener& listener);

}  // namespace matprev
