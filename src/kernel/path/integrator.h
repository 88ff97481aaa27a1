#pragma once

#include "contract/kernel_api.h"
#include "kernel/path/camera.h"
#include "kernel/path/random_walk.h"

namespace matprev {

/// Renders tiles, a batch of paths at a time. It is large, so each thread keeps one.
class Integrator {
public:
    void render_tile(const FrameView& frame, const Tile& tile, Rgba* image);
    void trace_photons(const FrameView& frame, const PhotonBatch& batch);

private:
    /// Consecutive paths of the batch that belong to one pixel.
    struct Run {
        size_t pixel = 0;  ///< Its index in the frame.
        size_t count = 0;
    };

    void add_samples(const FrameView& frame, int x, int y, size_t pixel);
    void trace_batch(const FrameView& frame);
    void trace_paths(const FrameView& frame);
    void trace_bounce(const FrameView& frame, uint32_t bounce);
    void trace_emitter_rays(Wavefront wavefront);
    void develop(const FrameView& frame);
    void shade_by_surface(const Wavefront& wavefront, Batch<Path>& paths);

    Rgba* image_ = nullptr;
    Batch<PixelSample> starts_;
    std::array<Run, batch_size> runs_;
    size_t run_count_ = 0;

    std::array<Batch<Path>, 2> paths_;
    Batch<Hit> hits_;
    Batch<Arrival> arrivals_;
    Wavefront::ShadowQueues shadows_;
    EmitterRays emitter_rays_;
    MediumStacks media_;
    Tracer tracer_;
    RandomWalk walk_;
    Film film_;
};

}  // namespace matprev
