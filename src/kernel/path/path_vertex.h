#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/lights/lights.h"
#include "kernel/lights/reservoir.h"
#include "kernel/models/bsdf.h"
#include "kernel/path/wavefront.h"
#include "kernel/sampling/sequence.h"

namespace matprev {

/// A vector of paths at one surface, and the ways in which light reaches them there. It knows
/// nothing of the material: each kind of model brings its response.
class PathVertex {
public:
    PathVertex(const Wavefront& in_wavefront, const SurfaceView& surface, const Arrival& arrival,
               Mask arrived)
        : wavefront(in_wavefront),
          frame(in_wavefront.frame),
          path(arrival.path),
          point(locate(frame, surface, path, arrival.hit)),
          v(-path.ray.direction),
          sequence(path.sample, frame.settings.seed),
          dimensions{wavefront.bounce},
          active(arrived &
                 ((path.history & History::free_bounces) + (frame.settings.max_bounces + 1) >
                  wavefront.bounce)),
          arrived_(arrived),
          distance_(arrival.hit.distance),
          surface_(surface) {}

    /// Adds light that the surface gives off.
    void emit(const Color& light) const {
        wavefront.film.add(
            path.slot, limit_firefly(path.throughput * light, frame, wavefront.bounce), arrived_);
    }

    /// For any layer but the picture.
    void describe(const Color& albedo, const Vec3& normal) const {
        switch (frame.layer) {
            case Layer::albedo: emit(min_each(albedo, Color(1))); break;
            case Layer::normal: emit(normal); break;
            case Layer::depth:
                emit(Color(distance_ * frame.unit * dot(v, Vec3(frame.camera.z))));
                break;
            default: emit(Color(frame.objects[surface_.object].subject ? 1.0f : 0.0f)); break;
        }
    }

    bool shades_forward() const {
        return frame.layer == Layer::picture && frame.settings.shading == Shading::forward;
    }

    /// The ambient light of forward shading.
    Color ambient_light() const {
        const EnvironmentView& environment = frame.environment;
        Color light = lookup_direction(environment, environment.irradiance, point.normal);
        if (frame.settings.color_space == ColorSpace::gamma) light = encode_srgb(light);
        return light + Color(environment.ambient);
    }

    /// Forward shading: `sum` plus `respond(light, incident)` for each light. A shadow removes all
    /// of the response, as `atten` does.
    template <class Respond>
    void shade_forward(Color sum, Respond respond) const {
        for (size_t index = 0; index < frame.lights.size(); ++index) {
            const LightView& light = frame.lights[index];
            const LightSample incident = punctual_light(light, point.position);
            const Color color = respond(light, incident);
            if (frame.settings.shadows) {
                cast(index, {shadow_direction(index, incident), incident.distance, {color, {}}},
                     {});
            } else {
                sum += color;
            }
        }
        emit(sum);
    }

    // For user_shader.cpp, until it uses scattering.h.
    template <class MakeCandidate>
    void sample_lights(MakeCandidate candidate) const {
        if (wavefront.bounce == 0 && frame.pass == RenderPass::pilot) return;
        const size_t count = frame.lights.size();
        const size_t groups = min(count, wavefront.bounce == 0 ? wavefront.shadows.size() : 1);
        for (size_t group = 0; group < groups; ++group) {
            const bool several = group + groups < count;
            Reservoir reservoir(several ? sequence.number(dimensions.light_choice(group)) : 0);
            Candidate chosen;
            for (size_t index = group; index < count; index += groups) {
                chosen = candidate(index);
                if (several) reservoir.offer(chosen);
            }
            if (several) chosen = reservoir.result();
            if (frame.shortcuts.shadow_roulette) play_roulette(group, chosen);
            cast(group, chosen, {});
        }
    }
    template <class Respond>
    Candidate from_punctual(size_t index, Respond respond) const {
        const LightSample sample = punctual_light(frame.lights[index], point.position);
        return from_punctual(index, sample, respond(sample));
    }

    /// No BSDF sample can find a punctual light, so its `response` counts in full.
    Candidate from_punctual(size_t index, const LightSample& sample,
                            const Response& response) const {
        return {shadow_direction(index, sample), sample.distance, response,
                wavefront.bounce > 0 ? roulette_threshold(sample.color) : 0};
    }

    /// A formula's `whole` response to a punctual light counts on the lit side only, and the part
    /// of it that is `wrapped` counts on both.
    Response split(const Vec3& l, const Color& whole, const Color& wrapped) const {
        const Float fade = surface_.material.bumpy() ? point.bump_fade(point.normal, l) : 1;
        return {where(dot(point.normal, l) > 0, max_each(whole - wrapped, Color()) * fade),
                wrapped};
    }

    /// A random direction toward a light that bounced rays can find as well.
    LightSample toward_extended(size_t index) const {
        return sample_extended_light(frame, frame.lights[index], point.position,
                                     sequence.point(dimensions.light(index)));
    }

    /// f cos L / (p_light + p_bsdf): the balance heuristic (Veach and Guibas 1995).
    static Candidate from_extended(const LightSample& incident, const BsdfEval& scatter) {
        const Color color = scatter.value * incident.color / (incident.pdf + scatter.pdf);
        return {incident.direction,
                incident.distance,
                {where(incident.pdf > 0, color), {}},
                where(incident.pdf > 0, roulette_threshold(incident.color / (pi * incident.pdf)))};
    }

    struct Onward {
        Path path;
        Mask alive;
    };

    /// The paths after a bounce toward `l`, which goes through the surface in the lanes `through`:
    /// throughput' = throughput f cos / (pdf q), where q is the chance of surviving roulette.
    Onward bounce(const Vec3& l, const BsdfEval& scatter, Mask through = {}) const {
        Color throughput = path.throughput * scatter.value / scatter.pdf;
        // These tests are false for NaN, which Embree must never be given.
        Mask alive =
            active & (scatter.pdf > 0) & (max_component(throughput) > 0) & (dot(l, l) > 0.5f);

        // Colours above 1 must not grow without end.
        throughput = min_each(throughput, Color(1e4f));

        // Russian roulette. It spares all but dim paths, as bounced light is most of the noise.
        if (wavefront.bounce > 0) {
            const Float survival = min(6 * max_component(throughput), 1);
            if (any(alive & (survival < 1))) {
                alive = alive & (sequence.number(dimensions.roulette()) < survival);
                throughput = throughput / survival;
            }
        }
        return {{point.leave(l, through), throughput, scatter.pdf, path.travelled + distance_,
                 regularized_alpha(path.min_alpha, scatter.pdf, frame), path.sample, path.slot,
                 path.history & History::lasting},
                alive};
    }

    /// Russian roulette on shadow rays (Veach 1997, 10.4.1): one of strength s below the threshold
    /// t is traced with probability s / t. That spares most of those far from a highlight.
    void play_roulette(size_t group, Candidate& light) const {
        const Float strength = light.strength() * max_component(path.throughput);
        const Float threshold = light.roulette_threshold;
        const Mask plays = (strength < threshold) & (strength > 1e-30f);
        if (!any(plays)) return;
        const Mask wins = sequence.point(dimensions.light_choice(group)).y * threshold < strength;
        const Float boost = select(plays, where(wins, threshold / strength), 1);
        light.response = {light.response.direct * boost, light.response.wrapped * boost};
    }

    /// Sends a shadow ray in the queue `group`.
    void cast(size_t group, const Candidate& light, Mask through) const {
        const auto delivered = [&](const Color& color) {
            return limit_firefly(color * path.throughput, frame, wavefront.bounce + 1);
        };
        // Stopping short keeps a light that lies on a surface from being shadowed by it.
        wavefront.cast(group,
                       {point.leave(light.direction, through), light.distance * 0.9999f,
                        delivered(light.response.direct), delivered(light.response.wrapped),
                        surface_.object, path.slot},
                       active & (light.strength() > 0));
    }

    const Wavefront& wavefront;
    const FrameView& frame;
    const Path& path;
    SurfaceInteraction point;
    Vec3 v;  ///< Toward where the path came from.
    Sequence sequence;
    Dimensions dimensions;
    Mask active;  ///< The paths that have bounces left. The others only look for emitted light.

private:
    /// `full` is what the light would show on a white surface that faced it.
    static Float roulette_threshold(const Color& full) {
        return 0.03f * min(max_component(full), 1);
    }

    Vec3 shadow_direction(size_t index, const LightSample& incident) const {
        const LightView& light = frame.lights[index];
        if (light.shadow_spread == 0) return incident.direction;
        return stray_direction(light, sequence.point(dimensions.light(index)));
    }

    Mask arrived_;
    Float distance_;
    const SurfaceView& surface_;
};

}  // namespace matprev
