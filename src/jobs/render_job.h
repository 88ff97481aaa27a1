#pragma once

#include "config/document.h"
#include "look/picture.h"

namespace matprev {

/// One picture to make: a frame of the turntable, and the files that it goes to.
struct Shot {
    int frame = 1;
    std::vector<fs::path> files;
};

/// How a job reports while it runs.
struct JobListener {
    std::function<void(const std::string&)> on_warning;
    OnProgress on_progress;
    std::function<void(const Shot&)> on_written;  ///< Called from another thread.
};

/// Renders and writes the shots. Returns the seconds from decoded inputs to the last pixel.
double render_shots(const Document& document, std::span<const Shot> shots, const Kernel& kernel,
                    const JobListener& listener);

}  // namespace matprev
