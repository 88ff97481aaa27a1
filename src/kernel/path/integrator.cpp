#include "kernel/path/integrator.h"

#include "kernel/path/caustics.h"
#include "kernel/path/shade.h"

namespace matprev {

void Integrator::render_tile(const FrameView& frame, const Tile& tile, Rgba* image) {
    image_ = image;
    const auto for_each_pixel = [&](auto visit) {
        for (int y = tile.y; y < tile.y + tile.height; ++y) {
            for (int x = tile.x; x < tile.x + tile.width; ++x)
                visit(x, y, size_t(y) * size_t(frame.settings.width) + size_t(x));
        }
    };
    for_each_pixel([&](int x, int y, size_t pixel) {
        if (frame.estimates == nullptr) image[pixel] = {};
        add_samples(frame, x, y, pixel);
    });
    trace_batch(frame);
    if (frame.estimates != nullptr) return;

    // Division, unlike a reciprocal, leaves an opaque pixel's alpha at exactly 1.
    const auto samples = float(frame.samples());
    for_each_pixel([&](int /*x*/, int /*y*/, size_t pixel) {
        image[pixel] = {image[pixel].rgb / Rgb(samples), image[pixel].alpha / samples};
    });
}

/// A vector holds samples of one pixel where it can, which makes the most coherent packets.
void Integrator::add_samples(const FrameView& frame, int x, int y, size_t pixel) {
    const bool adaptive = frame.estimates != nullptr;
    const int stride = adaptive ? frame.estimates[pixel].next_samples : frame.settings.samples;
    auto remaining = size_t(adaptive ? stride : frame.samples());
    size_t index = Sequence::first_index(uint32_t(x), uint32_t(y), uint32_t(stride)) +
                   uint32_t(frame.range.first);
    while (remaining > 0) {
        if (starts_.size() == batch_size) trace_batch(frame);
        const size_t count = min(remaining, batch_size - starts_.size());
        for (size_t done = 0; done < count; done += lanes) {
            starts_.push({{float(x), float(y)}, UInt::counting_from(index + done)},
                         first_lanes(count - done));
        }
        runs_[run_count_++] = {pixel, count};
        index += count;
        remaining -= count;
    }
}

[[gnu::flatten]] void Integrator::trace_batch(const FrameView& frame) {
    starts_.for_each([&](const PixelSample& start, Mask active, size_t first) {
        paths_[0].push(start_path(frame, start, UInt::counting_from(first)), active);
    });
    film_.reset(starts_.size());
    trace_paths(frame);
    develop(frame);
}

void Integrator::trace_photons(const FrameView& frame, const PhotonBatch& batch) {
    static_assert(PhotonBatch::size == batch_size);
    emit_photons(frame, batch, paths_[0]);
    film_.reset(batch_size);
    trace_paths(frame);
}

[[gnu::noinline, gnu::flatten]] void Integrator::trace_paths(const FrameView& frame) {
    for (uint32_t bounce = 0; paths_[bounce % 2].size() > 0 || walk_.has_arrivals(); ++bounce)
        trace_bounce(frame, bounce);
}

/// One bounce of every path. What happens at a surface is `shade` in scattering.h.
void Integrator::trace_bounce(const FrameView& frame, uint32_t bounce) {
    Batch<Path>&paths = paths_[bounce % 2], &continuing = paths_[(bounce + 1) % 2];
    const Wavefront wavefront{frame,    bounce,     film_,  tracer_,      walk_,
                              shadows_, continuing, media_, emitter_rays_};
    tracer_.intersect(frame, paths, {.bounce = bounce}, hits_);
    walk_.hand_back(paths, hits_);  // Paths in media have found their hits already.
    if (bounce > 0) cross_rects(wavefront, paths, hits_);
    if (bounce > 0 && frame.shortcuts.bounce_cache) use_bounce_cache(wavefront, paths, hits_);
    shade_by_surface(wavefront, paths);
    if (emitter_rays_.paths.size() > 0) trace_emitter_rays(wavefront);
    wavefront.finish();       // Traces the shadow rays.
    walk_.finish(wavefront);  // Takes the paths that entered a medium to their next surface.
    paths.clear();
}

/// Shades the rays that reach the point that they were aimed at.
[[gnu::noinline]] void Integrator::trace_emitter_rays(Wavefront wavefront) {
    auto& [paths, targets] = emitter_rays_;
    ++wavefront.bounce;
    tracer_.intersect(wavefront.frame, paths, {.bounce = wavefront.bounce}, hits_);
    targets.for_each([&](const EmitterRays::Target& target, Mask /*active*/, size_t first) {
        Hit hit = hits_.load(first);
        const Mask reached =
            (hit.surface == target.surface) &
            ((hit.triangle == target.triangle) | (target.triangle == Emitter::any_triangle));
        hit.surface = select(reached, hit.surface, UInt(settled));
        hits_.store(first, hit);
    });
    shade_by_surface(wavefront, paths);
    paths.clear();
    targets.clear();
}

/// Adds the batch's samples to their pixels.
void Integrator::develop(const FrameView& frame) {
    if (frame.settings.background == Background::transparent)
        film_.apply_transparency(starts_.size());
    if (frame.settings.color_space == ColorSpace::gamma && frame.layer <= Layer::albedo) {
        film_.transform(starts_.size(), [](const Color& stored) {
            return decode_srgb(min_each(stored, Color(1e12f)));
        });
    }
    size_t first = 0;
    for (const Run& run : std::span(runs_).first(run_count_)) {
        if (frame.shortcuts.spread_fireflies)
            frame.indirect[run.pixel] += film_.merge_indirect(first, run.count);
        if (frame.shortcuts.control_variate) film_.apply_control(first, run.count);
        if (frame.estimates != nullptr) {
            film_.add_to(frame.estimates[run.pixel], first, run.count);
        } else {
            Rgba sum = film_.sum(first, run.count);
            if (frame.shortcuts.control_variate) sum.rgb = max_each(Rgb(), sum.rgb);
            image_[run.pixel] += sum;
        }
        first += run.count;
    }
    starts_.clear();
    run_count_ = 0;
}

/// Each pass collects the paths of one surface and finds the next surface that any path met.
void Integrator::shade_by_surface(const Wavefront& wavefront, Batch<Path>& paths) {
    for (uint32_t surface = 0; surface != settled;) {
        UInt next = settled;
        arrivals_.clear();
        paths.for_each([&](const Path& path, Mask active, size_t first) {
            const Hit hit = hits_.load(first);
            arrivals_.push({path, hit}, active & (hit.surface == surface));
            next = select(active & (hit.surface > surface), min(next, hit.surface), next);
        });
        if (surface == no_surface) {
            escape(wavefront, arrivals_);
        } else if (arrivals_.size() > 0) {
            shade_surface(wavefront, wavefront.frame.surfaces[surface], arrivals_);
        }
        surface = min_of_lanes(next);
    }
}

}  // namespace matprev
