#pragma once

#include "regression/metrics.h"
#include "regression/results.h"
#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

struct DiffJob {
    /// Two folders of images, two names with #### for the frame, or two files, each of which is an
    /// image or an input to render.
    fs::path reference, test;
    Criteria criteria;
    fs::path mask, heat_map, report;  ///< Each may be empty.
    Stage stage;
    std::vector<Override> overrides;
};

/// An unreadable image is thrown if it was named alone, and otherwise is one errored case.
Results diff(Renderer& renderer, const DiffJob& job, const Listener& listener);

}  // namespace matprev
