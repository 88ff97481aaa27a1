#include "kernel/path/path_vertex.h"
#include "kernel/path/shade.h"
#include "kernel/sampling/lobes.h"

namespace matprev {
namespace {

/// Calls `visit(group, candidate)` with a sample of each light that falls on a white, matte ground.
template <class Visit>
void for_each_light(const PathVertex& at, Visit visit) {
    const CosineLobe matte{at.point.normal};
    const auto scatter = [&](const Vec3& l) { return BsdfEval{Color(matte.pdf(l)), matte.pdf(l)}; };
    const EnvironmentView& environment = at.frame.environment;
    size_t index = 0;
    for (const LightView& light : at.frame.lights) {
        if (is_punctual(light.kind)) {
            const LightSample sample = punctual_light(light, at.point.position);
            const Response response{sample.color * (pi * matte.pdf(sample.direction)), {}};
            visit(index, at.from_punctual(index, sample, response));
        } else {
            const LightSample incident = at.toward_extended(index);
            BsdfEval ground = scatter(incident.direction);
            // The ray below looks only for the environment.
            if (light.kind == LightKind::rect) ground.pdf = 0;
            visit(index, PathVertex::from_extended(incident, ground));
        }
        ++index;
    }
    const Vec3 l = matte.sample(at.sequence.point(at.dimensions.direction()));
    const Radiance sky = image_radiance(environment, l);
    const Color color = at.frame.settings.shading == Shading::forward
                            ? at.ambient_light()
                            : Color(environment.ambient) +
                                  sky.color * (matte.pdf(l) / max(matte.pdf(l) + sky.pdf, 1e-20f));
    visit(index, Candidate{l, infinity, {color, {}}});
}

}  // namespace

void catch_shadows(const Wavefront& wavefront, const SurfaceView& surface,
                   Batch<Arrival>& arrivals) {
    arrivals.for_each([&](Arrival arrival, Mask active, size_t /*first*/) {
        const UInt slot = arrival.path.slot;
        arrival.path.slot = Film::slot_in(Film::Channel::transparency, slot);
        const PathVertex at(wavefront, surface, arrival, active);
        Float total;
        if (wavefront.frame.layer == Layer::picture) {
            for_each_light(at, [&](size_t /*group*/, const Candidate& light) {
                total += luminance(light.response.direct);
            });
            for_each_light(at, [&](size_t group, Candidate light) {
                light.response.direct =
                    Color(where(total > 0, luminance(light.response.direct) / total));
                at.cast(group, light, {});
            });
        }
        wavefront.film.make_transparent(slot, active & (total <= 0));
    });
}

}  // namespace matprev
