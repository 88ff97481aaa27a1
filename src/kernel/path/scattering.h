#pragma once

#include <concepts>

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
    bsdf.continue_paths(sample, eval);
};

namespace detail {

template <class B, class T>
using PerBsdf = std::array<T, B::group_size>;

/// One sample of the light `index` for each vertex.
template <Bsdf B, size_t Extent>
void sample_light(std::span<const B, Extent> group, size_t index,
                  PerBsdf<B, ControlVariate>& controls, PerBsdf<B, Candidate>& candidates) {
    const Wavefront& wavefront = group[0].vertex().wavefront;
    const LightView& light = wavefront.frame.lights[index];
    PerBsdf<B, LightSample> samples;
    if (is_punctual(light.kind) && !(PhysicalBsdf<B> && light.shadow_spread > 0)) {
        for (size_t i = 0; i < group.size(); ++i)
            samples[i] = punctual_light(light, group[i].vertex().point.position);
        if constexpr (BatchedBsdf<B>)
            B::prepare_punctual(group, std::span(samples).first(group.size()));
        for (size_t i = 0; i < group.size(); ++i) {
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
            Mask through;
            if constexpr (PhysicalBsdf<B>) through = group[i].is_transmitted(chosen.direction);
            at.cast(queue, chosen, through);
        }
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
        const auto& [l, valid, walks] = samples[i];
        const BsdfEval eval = bsdf.eval(l);
        if (ControlVariate::wanted(at.wavefront)) {
            controls[i].finish(at, bsdf.normal(), bsdf.diffuse_albedo(), l,
                               where(valid & !walks, eval.pdf));
        }
        if constexpr (PhysicalBsdf<B>) {
            bsdf.continue_paths(samples[i], eval);
        } else {
            const auto [path, alive] = at.bounce(l, eval);
            at.wavefront.continuing.push(path, alive & valid);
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

    bool scatters = false;
    for (const B& bsdf : group) {
        if (const Color emission = bsdf.emission(); any(max_component(emission) > 0))
            bsdf.vertex().emit(emission);
        scatters = scatters || (bsdf.scatters() && any(bsdf.vertex().active));
    }
    if (!scatters) return;

    detail::PerBsdf<B, ControlVariate> controls;
    // A pilot records only light that arrives after a bounce.
    if (wavefront.bounce > 0 || wavefront.frame.pass != RenderPass::pilot)
        detail::sample_lights(group, controls);
    detail::sample_bsdf(group, controls);
}

template <Bsdf B>
void shade(const B& bsdf) {
    shade(std::span<const B, 1>(&bsdf, 1));
}

}  // namespace matprev
