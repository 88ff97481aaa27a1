#pragma once

#include <concepts>

#include "kernel/path/caustics.h"
#include "kernel/path/control_variate.h"

// The scattering step, which every lit model shares.
namespace matprev {

/// A material at one vector of path vertices, for their view directions.
template <class T>
concept Bsdf = requires(const T bsdf, Vec3 l, Vec2 u, LightView light, LightSample sample) {
    { T::group_size } -> std::convertible_to<size_t>;  // The most that are shaded at once.
    { bsdf.vertex() } -> std::convertible_to<const PathVertex&>;
    { bsdf.normal() } -> std::convertible_to<Vec3>;
    { bsdf.scatters() } -> std::same_as<bool>;
    { bsdf.emission() } -> std::convertible_to<Color>;
    { bsdf.albedo() } -> std::convertible_to<Color>;
    { bsdf.diffuse_albedo() } -> std::convertible_to<Color>;
    { bsdf.sample(u) } -> std::same_as<BsdfSample>;
    { bsdf.eval(l) } -> std::same_as<BsdfEval>;
    // Game shaders respond to punctual lights by their own formula, which need not be f cos.
    { bsdf.eval_punctual(light, sample) } -> std::same_as<Response>;
};

/// It computes a whole group at once, before each member's `eval` or `eval_punctual` is called.
template <class T>
concept BatchedBsdf = requires(std::span<const T> group, std::span<const LightSample> samples) {
    T::prepare_eval(group, samples);
    T::prepare_punctual(group, samples);
};

/// Light can go through it, so it sends its paths on itself. To it, soft suns are discs.
template <class T>
concept PhysicalBsdf = requires(const T bsdf, BsdfSample sample, BsdfEval eval, Vec3 l) {
    { bsdf.is_transmitted(l) } -> std::same_as<Mask>;
    { bsdf.focuses() } -> std::same_as<Mask>;  // Photons go on from there.
    bsdf.continue_paths(sample, eval);
};

namespace detail {

template <class B, class T>
using PerBsdf = std::array<T, B::group_size>;

template <Bsdf B>
Mask transmitted(const B& bsdf, const Vec3& l) {
    if constexpr (PhysicalBsdf<B>) return bsdf.is_transmitted(l);
    return {};
}

template <Bsdf B>
Mask focusing(const B& bsdf) {
    if constexpr (PhysicalBsdf<B>) return bsdf.focuses();
    return {};
}

/// The paths at which photons end, and are looked up.
template <Bsdf B>
Mask receiving(const B& bsdf) {
    return bsdf.vertex().optics.pane ? Mask{} : bsdf.vertex().active & !focusing(bsdf);
}

/// Takes out of a light sample what photons have brought to the path already.
template <Bsdf B>
void leave_to_photons(const B& bsdf, const LightView& light, LightSample& sample) {
    const PathVertex& at = bsdf.vertex();
    const Mask covered = focusing(bsdf) & at.path.has(History::gathered);
    if (!any(covered)) return;
    const bool sky = light.kind == LightKind::environment;
    sample.color = select(covered, sky ? without_sun(at.frame.environment, sample.color) : Color(),
                          sample.color);
}

/// One sample of the light `index` for each vertex.
template <Bsdf B, size_t Extent>
void sample_light(std::span<const B, Extent> group, size_t index,
                  PerBsdf<B, ControlVariate>& controls, PerBsdf<B, Candidate>& candidates) {
    const Wavefront& wavefront = group[0].vertex().wavefront;
    const LightView& light = wavefront.frame.lights[index];
    PerBsdf<B, LightSample> samples;
    const bool is_disc = PhysicalBsdf<B> && light.shadow_spread > 0;
    if (is_punctual(light.kind) && !is_disc) {
        for (size_t i = 0; i < group.size(); ++i)
            samples[i] = punctual_light(light, group[i].vertex().point.position);
        if constexpr (BatchedBsdf<B>)
            B::prepare_punctual(group, std::span(samples).first(group.size()));
        for (size_t i = 0; i < group.size(); ++i) {
            leave_to_photons(group[i], light, samples[i]);
            const Response response = group[i].eval_punctual(light, samples[i]);
            candidates[i] = group[i].vertex().from_punctual(index, samples[i], response);
        }
        return;
    }
    for (size_t i = 0; i < group.size(); ++i) samples[i] = group[i].vertex().toward_extended(index);
    if constexpr (BatchedBsdf<B>) B::prepare_eval(group, std::span(samples).first(group.size()));
    for (size_t i = 0; i < group.size(); ++i) {
        const BsdfEval eval = group[i].eval(samples[i].direction);
        if (light.kind == LightKind::environment && ControlVariate::wanted(wavefront))
            controls[i].add_light(wavefront.frame, group[i].normal(), samples[i], eval.pdf);
        leave_to_photons(group[i], light, samples[i]);
        candidates[i] = PathVertex::from_extended(samples[i], eval);
    }
}

/// Next-event estimation. Lights are dealt into queues that get one shadow ray each: several where
/// the camera sees the result, and one after a bounce.
template <Bsdf B, size_t Extent>
void sample_lights(std::span<const B, Extent> group, PerBsdf<B, ControlVariate>& controls) {
    const Wavefront& wavefront = group[0].vertex().wavefront;
    const size_t count = wavefront.frame.lights.size();
    const size_t queues = min(count, wavefront.bounce == 0 ? wavefront.shadows.size() : 1);
    PerBsdf<B, Candidate> candidates;
    PerBsdf<B, Reservoir> reservoirs;
    for (size_t queue = 0; queue < queues; ++queue) {
        const bool several = queue + queues < count;
        for (size_t i = 0; several && i < group.size(); ++i) {
            const PathVertex& at = group[i].vertex();
            reservoirs[i] = Reservoir(at.sequence.number(at.dimensions.light_choice(queue)));
        }
        for (size_t index = queue; index < count; index += queues) {
            sample_light(group, index, controls, candidates);
            for (size_t i = 0; several && i < group.size(); ++i) reservoirs[i].offer(candidates[i]);
        }
        for (size_t i = 0; i < group.size(); ++i) {
            const PathVertex& at = group[i].vertex();
            Candidate chosen = several ? reservoirs[i].result() : candidates[i];
            if (at.frame.shortcuts.shadow_roulette) at.play_roulette(queue, chosen);
            at.cast(queue, chosen, transmitted(group[i], chosen.direction));
        }
    }
}

/// Next-event estimation for glowing surfaces.
template <Bsdf B, size_t Extent>
[[gnu::noinline]] void sample_emitters(std::span<const B, Extent> group) {
    PerBsdf<B, EmitterPoint> targets;
    PerBsdf<B, LightSample> samples;
    PerBsdf<B, Float> spare;
    for (size_t i = 0; i < group.size(); ++i) {
        const PathVertex& at = group[i].vertex();
        const Vec2 u = at.sequence.point(at.dimensions.emitter(0));
        targets[i] = sample_emitter(at.frame.emitters, at.point.position, u.x,
                                    at.sequence.point(at.dimensions.emitter(1)));
        samples[i] = toward(targets[i].position, at.point.position);
        spare[i] = u.y;
    }
    if constexpr (BatchedBsdf<B>) B::prepare_eval(group, std::span(samples).first(group.size()));
    for (size_t i = 0; i < group.size(); ++i) {
        const Vec3& l = samples[i].direction;
        group[i].vertex().cast_at_emitter(targets[i], group[i].eval(l), spare[i],
                                          !transmitted(group[i], l));
    }
}

/// f(v, l) E, for the irradiance E and the mean direction l of the photons nearby.
template <Bsdf B, size_t Extent>
[[gnu::noinline]] void add_caustics(std::span<const B, Extent> group) {
    PerBsdf<B, LightSample> photons;
    Mask lit;
    for (size_t i = 0; i < group.size(); ++i) {
        photons[i] = gather_photons(group[i].vertex(), receiving(group[i]));
        lit = lit | (max_component(photons[i].color) > 0);
    }
    if (!any(lit)) return;
    if constexpr (BatchedBsdf<B>) B::prepare_eval(group, std::span(photons).first(group.size()));
    for (size_t i = 0; i < group.size(); ++i) {
        const PathVertex& at = group[i].vertex();
        const Vec3& l = photons[i].direction;
        const BsdfEval eval = group[i].eval(l);
        const Color light =
            eval.value * photons[i].color / max(dot(at.point.face_normal, l), 0.05f);
        at.wavefront.film.add(at.path.slot, at.path.throughput * light,
                              (max_component(light) > 0) & !transmitted(group[i], l) &
                                  (eval.pdf < PathVertex::max_gathering_pdf));
    }
}

/// Draws each path's next direction, and sends it on.
template <Bsdf B, size_t Extent>
void sample_bsdf(std::span<const B, Extent> group, PerBsdf<B, ControlVariate>& controls) {
    PerBsdf<B, BsdfSample> samples;
    for (size_t i = 0; i < group.size(); ++i) {
        const PathVertex& at = group[i].vertex();
        samples[i] = group[i].sample(at.sequence.point(at.dimensions.direction()));
    }
    if constexpr (BatchedBsdf<B>) {
        PerBsdf<B, LightSample> directions;
        for (size_t i = 0; i < group.size(); ++i) directions[i].direction = samples[i].direction;
        B::prepare_eval(group, std::span(directions).first(group.size()));
    }
    for (size_t i = 0; i < group.size(); ++i) {
        const B& bsdf = group[i];
        const PathVertex& at = bsdf.vertex();
        const auto& [l, valid, walks, straight] = samples[i];
        const BsdfEval eval = bsdf.eval(l);
        if (at.wavefront.bounce == 0 && at.frame.estimates != nullptr) {
            const Float pdf = select(straight, certain_pdf, where(valid & !walks, eval.pdf));
            at.wavefront.film.add_guides(at.path.slot, bsdf.albedo(), bsdf.normal(), pdf,
                                         at.active);
        }
        if (ControlVariate::wanted(at.wavefront)) {
            controls[i].finish(at, bsdf.normal(), bsdf.diffuse_albedo(), l,
                               where(valid & !(walks | straight), eval.pdf));
        }
        if constexpr (PhysicalBsdf<B>) {
            bsdf.continue_paths(samples[i], eval);
        } else {
            // Under water or skin it takes many bounces to get out, so they are not counted.
            const auto [path, alive] = at.bounce(l, eval, {{}, at.path.depth() > 0, {}});
            at.wavefront.send(path, alive & valid);
        }
    }
}

}  // namespace detail

/// One step of the path tracer, for a group of vectors at one surface. It estimates
///
///     L(v) = Le + sum over lights of f cos Li / (p_light + p_bsdf) + f cos L(l) / p_bsdf
///
/// The second term becomes shadow rays. The third, with l drawn from the BSDF, becomes the next
/// bounce, where emission.cpp gives any light that it finds the complementary weight.
template <Bsdf B, size_t Extent>
void shade(std::span<const B, Extent> group) {
    const Wavefront& wavefront = group[0].vertex().wavefront;
    if (wavefront.frame.layer != Layer::picture) {
        for (const B& bsdf : group) bsdf.vertex().describe(bsdf.albedo(), bsdf.normal());
        return;
    }

    const FrameView& frame = wavefront.frame;
    bool scatters = false;
    for (const B& bsdf : group) {
        const PathVertex& at = bsdf.vertex();
        Mask goes_on = at.active;
        if (frame.pass == RenderPass::photons) {
            land_photons(at, detail::receiving(bsdf));
            goes_on = goes_on & !detail::receiving(bsdf);
        } else if (const Color emission = bsdf.emission(); any(max_component(emission) > 0)) {
            at.emit(emission);
        }
        scatters = scatters || (bsdf.scatters() && any(goes_on));
    }
    if (!scatters) return;

    detail::PerBsdf<B, ControlVariate> controls;
    // A pilot records only light that arrives after a bounce.
    if (frame.pass == RenderPass::image ||
        (frame.pass == RenderPass::pilot && wavefront.bounce > 0)) {
        detail::sample_lights(group, controls);
        if (!frame.emitters.shapes.empty()) detail::sample_emitters(group);
        if (frame.caustics.cells != nullptr) detail::add_caustics(group);
    }
    detail::sample_bsdf(group, controls);
}

template <Bsdf B>
void shade(const B& bsdf) {
    shade(std::span<const B, 1>(&bsdf, 1));
}

}  // namespace matprev
