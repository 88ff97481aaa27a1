#pragma once

#include "contract/kernel_api.h"
#include "integrator/camera.h"
#include "integrator/wave.h"

namespace matprev {

/// Traces samples, a batch of paths at a time. It is large, so each thread keeps one.
class Integrator {
public:
    void trace(const FrameView& frame, std::span<SampleRun> runs, uint32_t max_samples);

private:
    /// Consecutive paths of the batch that belong to one SampleRun.
    struct Stretch {
        Rgba* sum = nullptr;
        size_t count = 0;
    };

    void trace_batch(const FrameView& frame);
    void shade_by_surface(const Wave& wave, Batch<Path>& paths);

    Batch<PixelSample> starts_;
    std::array<Stretch, batch_size> stretches_;
    size_t stretch_count_ = 0;

    std::array<Batch<Path>, 2> paths_;
    Batch<Hit> hits_;
    Batch<Arrival> arrivals_;
    Wave::ShadowQueues shadows_;
    Tracer tracer_;
    Film film_;
};

}  // namespace matprev
