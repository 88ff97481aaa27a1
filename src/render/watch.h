#pragma once

#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

struct WatchJob {
    Request request;
    std::vector<fs::path> outputs;
    std::function<bool()> should_stop;  ///< Any thread may ask.
};

/// Renders the input, progressively, and starts again whenever something that it needs changes.
/// Each picture that is written is a step.
void watch(Renderer& renderer, const WatchJob& job, const Listener& listener);

}  // namespace matprev
