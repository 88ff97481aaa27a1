#pragma once

#include "inputs/plan.h"
#include "regression/results.h"
#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

struct TestJob {
    std::vector<fs::path> inputs;  ///< Files, folders or manifests.
    Stage stage;
    std::vector<Override> overrides;
    fs::path references;
    fs::path report;                  ///< May be empty.
    std::optional<double> threshold;  ///< Of FLIP, for plain reference images.
};

/// Renders the inputs and compares them with their references, which it never writes.
Results test(Renderer& renderer, const TestJob& job, const Listener& listener);

}  // namespace matprev
