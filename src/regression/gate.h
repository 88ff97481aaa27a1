#pragma once

#include "regression/results.h"
#include "render/shots.h"

namespace matprev {

/// A bound on the chance that an unchanged case fails, whatever its size and number of frames.
inline constexpr double false_alarm_rate = 1e-4;

struct TestJob {
    std::vector<fs::path> inputs;  ///< Files, or folders of JSON files.
    Stage stage;
    std::vector<Override> overrides;
    fs::path references;
    fs::path report;                  ///< May be empty.
    std::optional<double> threshold;  ///< Of FLIP, for plain reference images.
};

/// Renders the inputs and compares them with their references, which it never writes.
Results test(const Kernel& kernel, const TestJob& job, const JobListener& listener);

}  // namespace matprev
