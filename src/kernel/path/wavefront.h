#pragma once

#include "kernel/geometry/batch.h"
#include "kernel/geometry/tracer.h"

namespace matprev {

class Walker;

/// A path and what it met.
struct Arrival {
    Path path;
    Hit hit;
};

/// One bounce of a batch: where shading puts its light, shadow rays and continuing paths.
struct Wavefront {
    /// Rays toward different lights wait apart, so that their packets stay coherent.
    using ShadowQueues = std::array<Batch<ShadowRay>, 8>;

    const FrameView& frame;
    uint32_t bounce;
    Film& film;
    Tracer& tracer;
    Walker& walker;
    ShadowQueues& shadows;
    Batch<Path>& continuing;

    void cast(size_t light_group, const ShadowRay& ray, Mask mask) const {
        Batch<ShadowRay>& queue = shadows[light_group % shadows.size()];
        if (queue.full()) tracer.trace_shadows(frame, queue, film);
        queue.push(ray, mask);
    }

    void finish() const {
        for (Batch<ShadowRay>& queue : shadows) {
            if (queue.size() > 0) tracer.trace_shadows(frame, queue, film);
        }
    }
};

/// Settles the paths that the BounceCache can speak for or, in a pilot, starts to record them.
void use_bounce_cache(const Wavefront& wavefront, Batch<Path>& paths, Batch<Hit>& hits);

/// Adds the background, or the environment's light, to paths that left the scene.
void escape(const Wavefront& wavefront, Batch<Arrival>& arrivals);

/// Adds the light of the rects that bounced paths cross on their way to `hits`.
void cross_rects(const Wavefront& wavefront, Batch<Path>& paths, const Batch<Hit>& hits);

}  // namespace matprev
