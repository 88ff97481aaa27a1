#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/lights/emitters.h"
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
          surface_index(uint32_t(&surface - frame.surfaces.data())),
          optics(frame.optics[surface_index]),
          hit(arrival.hit),
          active(arrived & !path.has(History::emission_only) &
                 ((path.history & History::free_bounces) + (frame.settings.max_bounces + 1) >
                  wavefront.bounce)),
          arrived_(arrived),
          surface_(surface) {}

    /// Adds light that the surface gives off, weighted against the sampling of Emitters.
    void emit(Color light) const {
        if (optics.emitter_density > 0) {
            const Float light_pdf =
                per_steradian(optics.emitter_density, hit.distance, dot(point.face_normal, v));
            light = light * select(path.has(History::sampled_emitters),
                                   path.pdf / (path.pdf + weighing_pdf(light_pdf)), 1);
        }
        wavefront.film.add(path.slot, path.throughput * light, arrived_);
    }

    /// For any layer but the picture.
    void describe(const Color& albedo, const Vec3& normal) const {
        switch (frame.layer) {
            case Layer::albedo: emit(min_each(albedo, Color(1))); break;
            case Layer::normal: emit(normal); break;
            case Layer::depth:
                emit(Color(hit.distance * frame.unit * dot(v, Vec3(frame.camera.z))));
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

    /// Sends a ray toward a point of an Emitter, whose direction `eval` belongs to.
    void cast_at_emitter(const EmitterPoint& target, const BsdfEval& eval, Float u_roulette,
                         Mask wanted) const {
        const Vec3 origin = point.leave(toward(target.position, point.position).direction).origin;
        const LightSample way = toward(target.position, origin);
        const Float density = gather_rows(frame.optics.data(), target.surface).xyz.z;
        const Float light_pdf =
            per_steradian(density, way.distance, dot(target.normal, way.direction));
        const Float weighing = weighing_pdf(light_pdf);
        // Russian roulette spares most of the rays whose weight w would be small.
        const Float chance = min(3 * weighing / (weighing + eval.pdf), 1);
        // With the BSDF's weight, which `emit` applies, this comes to f cos w / p_light.
        const Color throughput =
            path.throughput * eval.value * (weighing / light_pdf / (eval.pdf * chance));
        wanted = wanted & active & !target.hidden & (path.depth() == 0) & (u_roulette < chance) &
                 (eval.pdf > 1e-20f) & (max_component(throughput) > 0) & (way.distance > 1e-7f);
        wavefront.emitter_rays.paths.push({{origin, way.direction},
                                           throughput,
                                           eval.pdf,
                                           path.travelled + hit.distance,
                                           0,
                                           path.sample,
                                           path.slot,
                                           History::sampled_emitters | History::emission_only},
                                          wanted);
        wavefront.emitter_rays.targets.push({target.surface, target.triangle}, wanted);
    }

    /// What a bounce does besides turning the path.
    struct Event {
        Mask through;  ///< It goes to the other side of the surface.
        Mask free;     ///< It does not count toward `max_bounces`.
        Mask focuses;
    };

    struct Onward {
        Path path;
        Mask alive;
    };

    /// The paths after a bounce toward `l`:
    /// throughput' = throughput f cos / (pdf q), where q is the chance of surviving roulette.
    Onward bounce(const Vec3& l, const BsdfEval& scatter, const Event& event = {}) const {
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
        const Mask rough = frame.shortcuts.spread_fireflies ? scatter.pdf < 30 : Mask{};
        const UInt slot = select(
            rough, Film::slot_in(Film::Channel::indirect, Film::path_of(path.slot)), path.slot);
        return {{point.leave(point.on_own_side(l, event.through), event.through), throughput,
                 scatter.pdf, path.travelled + hit.distance,
                 regularized_alpha(path.min_alpha, scatter.pdf, frame), path.sample, slot,
                 history_after(scatter.pdf, event)},
                alive};
    }

    /// The paths as they go on through the surface without scattering.
    Path pass_through() const {
        Path next = path;
        next.ray = point.leave(path.ray.direction, first_lanes(lanes));
        next.travelled += hit.distance;
        next.passed += hit.distance;
        next.history =
            (path.history & ~History::sampled_emitters) + free_bounce(first_lanes(lanes));
        return next;
    }

    /// Photons stand for the light of a bounce only if it is wider than this, as they all seem to
    /// come from one direction.
    static constexpr float max_gathering_pdf = 1;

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
        // Stopping short keeps a light that lies on a surface from being shadowed by it.
        wavefront.cast(group,
                       {point.leave(light.direction, through), light.distance * 0.9999f,
                        light.response.direct * path.throughput,
                        light.response.wrapped * path.throughput, surface_.object, path.slot},
                       active & (light.strength() > 0));
    }

    const Wavefront& wavefront;
    const FrameView& frame;
    const Path& path;
    SurfaceInteraction point;
    Vec3 v;  ///< Toward where the path came from.
    Sequence sequence;
    Dimensions dimensions;
    uint32_t surface_index;
    const SurfaceOptics& optics;
    const Hit& hit;
    Mask active;  ///< The paths that have bounces left. The others only look for emitted light.

private:
    UInt free_bounce(Mask mask) const {
        return bits_where(
            mask & (UInt(History::max_free_bounces) > (path.history & History::free_bounces)), 1);
    }

    UInt history_after(Float pdf, const Event& event) const {
        UInt history = (path.history & History::lasting) + free_bounce(event.free);
        if (!frame.emitters.shapes.empty()) {
            history = history |
                      bits_where((path.depth() == 0) & !event.through, History::sampled_emitters);
        }
        if (frame.caustics.radius > 0 && !optics.pane) {
            history =
                history |
                select(
                    event.focuses,
                    bits_where(path.has(History::gathered), History::gathered | History::focused),
                    bits_where((pdf < max_gathering_pdf) & !event.through, History::gathered));
        }
        return history;
    }

    /// `full` is what the light would show on a white surface that faced it.
    static Float roulette_threshold(const Color& full) { return 0.03f * max_component(full); }

    Vec3 shadow_direction(size_t index, const LightSample& incident) const {
        const LightView& light = frame.lights[index];
        if (light.shadow_spread == 0) return incident.direction;
        return stray_direction(light, sequence.point(dimensions.light(index)));
    }

    Mask arrived_;
    const SurfaceView& surface_;
};

}  // namespace matprev
