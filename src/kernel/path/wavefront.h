#pragma once

#include "kernel/geometry/batch.h"
#include "kernel/geometry/tracer.h"
#include "kernel/path/medium_stack.h"

namespace matprev {

class RandomWalk;

/// A path and what it met.
struct Arrival {
    Path path;
    Hit hit;
};

/// A ray toward a point of an Emitter. It is shaded as a path is, so that any material can glow.
struct EmitterRays {
    struct Target {
        UInt surface, triangle;
    };

    Batch<Path> paths;
    Batch<Target> targets;
};

/// Path regularization (Kaplanyan and Dachsbacher 2013): after a bounce of density `pdf`,
/// microfacets have an alpha of at least regularization / (1 + pdf).
inline Float regularized_alpha(Float min_alpha, Float pdf, const FrameView& frame) {
    return max(min_alpha, frame.shortcuts.regularization / (1 + pdf));
}

/// One bounce of a batch: where shading puts its light, shadow rays and continuing paths.
struct Wavefront {
    /// Rays toward different lights wait apart, so that their packets stay coherent.
    using ShadowQueues = std::array<Batch<ShadowRay>, 8>;

    const FrameView& frame;
    uint32_t bounce;
    Film& film;
    Tracer& tracer;
    RandomWalk& walk;
    ShadowQueues& shadows;
    Batch<Path>& continuing;
    MediumStacks& media;
    EmitterRays& emitter_rays;

    /// Sends paths on to the next bounce, through the medium that they are in.
    void send(const Path& path, Mask alive) const {
        if (any(alive & (path.depth() > 0))) alive = alive & !send_into_media(path, alive);
        continuing.push(path, alive);
    }

    /// Returns the lanes that it has given to `walk`.
    Mask send_into_media(const Path& path, Mask alive) const;

    void cast(size_t light_group, const ShadowRay& ray, Mask mask) const {
        Batch<ShadowRay>& queue = shadows[light_group % shadows.size()];
        if (queue.full()) flush(queue);
        queue.push(ray, mask);
    }

    void finish() const {
        for (Batch<ShadowRay>& queue : shadows) {
            if (queue.size() > 0) flush(queue);
        }
    }

    /// Adds the light of the shadow rays that get through to the film, and empties the queue.
    [[gnu::noinline, gnu::flatten]] void flush(Batch<ShadowRay>& queue) const {
        tracer.trace_shadows(frame, queue);
        queue.for_each([&](const ShadowRay& shadow, Mask active, size_t first) {
            const Color light = tracer.unblocked(shadow, first);
            film.add(shadow.slot, light, active & (max_component(light) > 0));
        });
        queue.clear();
    }
};

/// Ends each path that arrives in a filled cell of the BounceCache, with that cell's radiance.
/// In a pilot pass it starts to record the path's radiance instead.
void use_bounce_cache(const Wavefront& wavefront, Batch<Path>& paths, Batch<Hit>& hits);

/// Adds the background, or the environment's light, to paths that left the scene.
void escape(const Wavefront& wavefront, Batch<Arrival>& arrivals);

/// Adds the light of the rects that bounced paths cross on their way to `hits`.
void cross_rects(const Wavefront& wavefront, Batch<Path>& paths, const Batch<Hit>& hits);

}  // namespace matprev
