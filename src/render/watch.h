#pragma once

#include "import/document.h"
#include "render/picture.h"

namespace matprev {

struct WatchJob {
    fs::path input;
    Stage stage;
    std::vector<Override> overrides;
    std::vector<fs::path> outputs;
};

struct WatchListener {
    std::function<void(const std::string&)> on_warning;
    std::function<void(const std::string&)> on_fault;  ///< The watch goes on.
    /// A picture has been written, so many seconds after the change was seen.
    std::function<void(const Picture&, double seconds, bool finished)> on_written;
    std::function<bool()> should_stop;  ///< Any thread may ask.
};

/// Renders the input, progressively, and starts again whenever a file that it needs changes.
void watch(const WatchJob& job, const Kernel& kernel, const WatchListener& listener);

}  // namespace matprev
