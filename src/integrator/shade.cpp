#include "integrator/lit_point.h"
#include "integrator/wave.h"
#include "models/registry.h"
#include "sampling/sequence.h"

namespace matprev {
namespace {

/// The light that one shadow ray would deliver.
struct Candidate {
    Vec3 direction;
    Float distance;
    Response response;

    Float strength() const { return max_component(response.direct + response.wrapped); }
};

/// Keeps one of several candidates, in proportion to strength (Chao 1982).
class Reservoir {
public:
    Reservoir(const Candidate& first, Float u) : kept_(first), total_(first.strength()), u_(u) {}

    void offer(const Candidate& other) {
        total_ += other.strength();
        const Mask take = choose(other.strength() / max(total_, 1e-30f), u_);
        kept_ = {select(take, other.direction, kept_.direction),
                 select(take, other.distance, kept_.distance),
                 {select(take, other.response.direct, kept_.response.direct),
                  select(take, other.response.wrapped, kept_.response.wrapped)}};
    }

    /// The kept candidate, brightened to stand for them all.
    Candidate result() const {
        const Float strength = max(kept_.strength(), 1e-30f);
        const auto& [direct, wrapped] = kept_.response;
        return {kept_.direction,
                kept_.distance,
                {direct / strength * total_, wrapped / strength * total_}};
    }

private:
    Candidate kept_;
    Float total_, u_;
};

/// Shades one vector of paths that arrived at the same surface.
template <Lit Model>
class Shader {
public:
    Shader(const Wave& wave, const SurfaceView& surface, const Arrival& arrival, Mask active)
        : wave_(wave),
          frame_(wave.frame),
          path_(arrival.path),
          lit_(wave.frame, surface, arrival.path, arrival.hit),
          sequence_(arrival.path.sample, wave.frame.settings.seed),
          travelled_(arrival.path.travelled + arrival.hit.distance),
          active_(active),
          object_(surface.object),
          dimensions_{wave.bounce} {}

    /// The ambient term plus each punctual light. A shadow removes all of R, as `atten` does.
    void forward() const {
        const EnvironmentView& environment = frame_.environment;
        Color ambient = lookup_direction(environment, environment.irradiance, lit_.point.normal);
        if (frame_.settings.color_space == ColorSpace::gamma) ambient = encode_srgb(ambient);
        Color sum = lit_.model.ambient(ambient + Color(environment.ambient));

        for (size_t index = 0; index < frame_.lights.size(); ++index) {
            const LightView& light = frame_.lights[index];
            const Incident incident = punctual_light(light, lit_.point.position);
            const Color color = lit_.forward_response(light, incident);
            if (frame_.settings.shadows) {
                cast(index, {shadow_direction(index, incident), incident.distance, {color, {}}});
            } else {
                sum += color;
            }
        }
        wave_.film.add(path_.slot, sum, active_);
    }

    void path_trace() const {
        const Reflection<Model> reflection(lit_.model, lit_.point.normal, lit_.v);
        sample_lights(reflection);
        bounce(reflection);
    }

private:
    /// Next-event estimation. Lights are dealt into groups that get one shadow ray each: several
    /// where the camera sees the result, and one after a bounce.
    void sample_lights(const Reflection<Model>& reflection) const {
        const size_t count = frame_.lights.size();
        const size_t groups = min(count, wave_.bounce == 0 ? wave_.shadows.size() : 1);
        for (size_t group = 0; group < groups; ++group) {
            Candidate chosen = candidate(reflection, group);
            if (group + groups < count) {
                Reservoir reservoir(chosen, sequence_.number(dimensions_.light_choice(group)));
                for (size_t index = group + groups; index < count; index += groups) {
                    reservoir.offer(candidate(reflection, index));
                }
                chosen = reservoir.result();
            }
            cast(group, chosen);
        }
    }

    Candidate candidate(const Reflection<Model>& reflection, size_t index) const {
        const LightView& light = frame_.lights[index];
        if (is_punctual(light.kind)) {
            const Incident incident = punctual_light(light, lit_.point.position);
            return {shadow_direction(index, incident), incident.distance,
                    lit_.path_response(light, incident)};
        }
        const Incident incident = sample_extended_light(frame_, light, lit_.point.position,
                                                        sequence_.point(dimensions_.light(index)));
        // The balance heuristic's weight, divided by the light's density.
        const Float weight = 1 / (incident.pdf + reflection.pdf(incident.direction));
        const Color color =
            where(incident.pdf > 0, reflection.eval(incident.direction) * incident.color * weight);
        return {incident.direction, incident.distance, {color, {}}};
    }

    Vec3 shadow_direction(size_t index, const Incident& incident) const {
        const LightView& light = frame_.lights[index];
        if (light.shadow_spread == 0) return incident.direction;
        return stray_direction(light, sequence_.point(dimensions_.light(index)));
    }

    void cast(size_t group, const Candidate& light) const {
        const auto delivered = [&](const Color& color) {
            return limit_firefly(color * path_.throughput, frame_.settings, wave_.bounce + 1);
        };
        // Stopping short keeps a light that lies on a surface from being shadowed by it.
        wave_.cast(group,
                   {lit_.point.leave(light.direction), light.distance * 0.9999f,
                    delivered(light.response.direct), delivered(light.response.wrapped), object_,
                    path_.slot},
                   active_ & (light.strength() > 0));
    }

    void bounce(const Reflection<Model>& reflection) const {
        const Vec3 l = reflection.sample(sequence_.point(dimensions_.direction()));
        const Float pdf = reflection.pdf(l);
        Color throughput = path_.throughput * reflection.eval(l) / pdf;
        // These tests are false for NaN, which Embree must never be given.
        Mask alive = active_ & (pdf > 0) & (max_component(throughput) > 0) & (dot(l, l) > 0.5f);

        // Russian roulette. It spares all but dim paths, as bounced light is most of the noise.
        if (wave_.bounce > 0) {
            const Float survival = min(6 * max_component(throughput), 1);
            alive = alive & (sequence_.number(dimensions_.roulette()) < survival);
            throughput = throughput / survival;
        }
        wave_.continuing.push(
            {lit_.point.leave(l), throughput, pdf, travelled_, path_.sample, path_.slot}, alive);
    }

    const Wave& wave_;
    const FrameView& frame_;
    const Path& path_;
    LitPoint<Model> lit_;
    Sequence sequence_;
    Float travelled_;
    Mask active_;
    uint32_t object_;
    Dimensions dimensions_;
};

template <Lit Model>
[[gnu::flatten]] void shade_as(const Wave& wave, const SurfaceView& surface,
                               Batch<Arrival>& arrivals) {
    const RenderSettings& settings = wave.frame.settings;
    // The ray after the last bounce only looks for emitted light.
    if (wave.bounce > settings.max_bounces) return;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t /*first*/) {
        const Shader<Model> shader(wave, surface, arrival, active);
        if (settings.shading == Shading::forward) {
            shader.forward();
        } else {
            shader.path_trace();
        }
    });
}

template <Emits Model>
void shade_as(const Wave& wave, const SurfaceView& surface, Batch<Arrival>& arrivals) {
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t /*first*/) {
        const SurfacePoint point = locate(wave.frame, surface, arrival.path, arrival.hit);
        const auto model =
            bind_parameters<Model>(MaterialSource{surface.material, point.footprint});
        const Color light = arrival.path.throughput * model.emitted();
        wave.film.add(arrival.path.slot, limit_firefly(light, wave.frame.settings, wave.bounce),
                      active);
    });
}

template <class... Models>
struct Shaders {
    using Function = void (*)(const Wave&, const SurfaceView&, Batch<Arrival>&);
    static constexpr std::array<Function, sizeof...(Models)> by_model{shade_as<Models>...};
};

}  // namespace

void shade(const Wave& wave, const SurfaceView& surface, Batch<Arrival>& arrivals) {
    AllModels<Shaders>::by_model[surface.material.model](wave, surface, arrivals);
}

}  // namespace matprev
