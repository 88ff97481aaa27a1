#pragma once

#include "import/document.h"
#include "render/picture.h"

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

/// How a job reports while it runs.
struct JobListener {
    std::function<void(const std::string&)> on_warning;
    OnProgress on_progress;
    std::function<void(const fs::path&)> on_written;  ///< May be called from another thread.
};

struct RenderSummary {
    double seconds = 0;  ///< From decoded inputs to the last pixel.
    int samples = 0;     ///< Like the noise, the highest of any shot.
    std::optional<double> noise_levels{};
};

/// Renders and writes the shots.
RenderSummary render_shots(const Document& document, const RenderJob& job, const Kernel& kernel,
                           const JobListener& listener);

}  // namespace matprev
