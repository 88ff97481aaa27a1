#include "kernel/path/random_walk.h"

#include "kernel/sampling/sequence.h"

namespace matprev {
namespace {

constexpr uint32_t max_steps = 4096;
constexpr float far_away = 1e6f;
/// A denser medium is thinned, with its albedo kept, or paths would start many flights deep in it.
constexpr float shortest_flight = 1e-4f;

/// Deep walks take ever longer steps, which ends them soon. This is biased.
float stride_at(uint32_t step, const Shortcuts& shortcuts) {
    const float plain_steps = shortcuts.long_steps ? 24 : 2048;
    return std::exp2(std::clamp((float(step) - plain_steps) / 12, 0.0f, 40.0f));
}

Float sum_of(const Color& color) { return color.x + color.y + color.z; }

/// The free flight of one channel, picked by what it would carry, stands for all three (Chiang,
/// Kutz and Burley 2016). Absorption only weighs the path, so a clear medium adds no noise.
struct Flight {
    Flight(const Medium& medium, const Color& throughput, float unit, float stride)
        : shares(throughput / max(sum_of(throughput), 1e-30f)) {
        const Mask cloudy = max_component(medium.scattering) > 0;
        const Color thinned =
            Color(1 / shortest_flight) / max_each(medium.extinction, Color(1e-20f));
        const Color scale = select(cloudy, min_each(Color(unit), thinned), Color(unit));
        // Longer steps diffuse as far, and so look alike, if they absorb as much more.
        const Color absorption = (medium.extinction - medium.scattering) * scale * stride;
        extinction = medium.extinction * scale / stride;
        scattering = max_each(extinction - absorption, extinction * where(cloudy, 1e-6f));
        rate = where(cloudy, extinction);
    }

    Float distance(Vec2 u) const {
        const Float chosen =
            select(u.x < shares.x, rate.x, select(u.x < shares.x + shares.y, rate.y, rate.z));
        return min(-log(1 - u.y) / max(chosen, 1e-30f) + where(chosen <= 0, far_away), far_away);
    }

    Color weight(Float distance, Mask scatters) const {
        const auto surviving = [&](const Color& coefficient) {
            return exp_each(max_each(coefficient * -distance, Color(-80)));
        };
        const Color kept = surviving(extinction);
        const Color reaching = select(max_component(rate) > 0, kept, Color(1));
        const Float pdf = sum_of(shares * select(scatters, reaching * rate, reaching));
        return select(scatters, kept * scattering, kept) / max(pdf, 1e-30f);
    }

    Color scattering, extinction, rate, shares;
};

}  // namespace

[[gnu::flatten]] Mask Wavefront::send_into_media(const Path& path, Mask alive) const {
    const Medium medium = media.top(path);
    const Mask walks = alive & (path.depth() > 0) & (max_component(medium.extinction) > 0);
    walk.add(path, medium, walks);
    return walks;
}

[[gnu::flatten]] void RandomWalk::step(const Wavefront& wavefront, uint32_t number) {
    const FrameView& frame = wavefront.frame;
    Batch<Path>&paths = paths_[number % 2], &next_paths = paths_[(number + 1) % 2];
    Batch<Medium>&media = media_[number % 2], &next_media = media_[(number + 1) % 2];
    const Dimensions dimensions{wavefront.bounce};
    const float stride = stride_at(number, frame.shortcuts);

    paths.for_each([&](const Path& path, Mask /*active*/, size_t first) {
        const Vec2 u = Sequence(path.sample, frame.settings.seed).point(dimensions.walk(number, 0));
        Hit limit;
        limit.distance =
            Flight(media.load(first), path.throughput, frame.material_unit, stride).distance(u);
        hits_.store(first, limit);
    });
    wavefront.tracer.intersect(frame, paths, {.bounce = wavefront.bounce + 1, .limited = true},
                               hits_);

    paths.for_each([&](Path path, Mask active, size_t first) {
        const Hit hit = hits_.load(first);
        const Medium medium = media.load(first);
        const Mask scatters = (hit.surface == no_surface) & (hit.distance < far_away);
        // A path that meets nothing has left its closed solid through a crack.
        const Mask leaked = (hit.surface == no_surface) & (path.depth() > 0) & !scatters;
        const Flight flight(medium, path.throughput, frame.material_unit, stride);
        path.throughput = path.throughput * flight.weight(where(!leaked, hit.distance), scatters);
        const Float strength = max_component(path.throughput);
        arrivals_.push({path, hit}, active & !scatters & (strength > 1e-6f));
        if (!any(active & scatters)) return;

        const Sequence sequence(path.sample, frame.settings.seed);
        Vec2 u = sequence.point(dimensions.walk(number, 1));
        const Float survival = min(4 * strength, 1);
        const Mask survives = choose(survival, u.y);
        path.throughput = path.throughput / survival;
        path.ray = {path.ray.origin + path.ray.direction * hit.distance,
                    normalize(medium.deflect(path.ray.direction, u))};
        // No light was sampled from here, so whatever the path finds counts in full.
        path.pdf = certain_pdf;
        path.min_alpha = regularized_alpha(path.min_alpha, 0, frame);
        next_paths.push(path, active & scatters & survives);
        next_media.push(medium, active & scatters & survives);
    });
    paths.clear();
    media.clear();
}

void RandomWalk::hand_back(Batch<Path>& paths, Batch<Hit>& hits) {
    arrivals_.for_each([&](const Arrival& arrival, Mask active, size_t /*first*/) {
        hits.store(paths.size(), arrival.hit);
        paths.push(arrival.path, active);
    });
    arrivals_.clear();
}

void RandomWalk::finish(const Wavefront& wavefront) {
    for (uint32_t number = 0; number < max_steps && paths_[number % 2].size() > 0; ++number)
        step(wavefront, number);
    paths_[0].clear();
    media_[0].clear();
}

}  // namespace matprev
