#pragma once

#include "contract/kernel_api.h"
#include "integrator/junction.h"
#include "models/parameters.h"

namespace matprev {

/// How the integrator uses a model. Each kind of model specialises it with:
///
///     static void shade(const Wave&, const SurfaceView&, Batch<Arrival>&);
///     static Color respond(const Probe&, const Vec3& l);
///     static Albedo albedo(const Probe&);
///
/// and, if its materials can be cut-outs:
///
///     static Float opacity(const FrameView&, const SurfaceView&, const Path&, const Hit&);
template <class Model>
struct ModelShader;

/// Calls `shade(junction, model, hit)` for each vector of `arrivals`.
template <class Model, class Shade>
void for_each_junction(const Wave& wave, const SurfaceView& surface, Batch<Arrival>& arrivals,
                       Shade shade) {
    Model model;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t first) {
        const Junction junction(wave, surface, arrival, active);
        if (first == 0 || surface.material.textured)
            model =
                bind_parameters<Model>(MaterialSource{surface.material, junction.point.footprint});
        shade(junction, model, arrival.hit);
    });
}

template <class Model>
Model bind_at(const Probe& probe) {
    const Footprint footprint{{probe.uv.x, probe.uv.y}, 0};
    return bind_parameters<Model>(MaterialSource{probe.material, footprint});
}

/// The mean over the unit square of `estimate(u, another uniform number)`.
template <class Estimate>
Rgb mean_of(Estimate estimate) {
    constexpr size_t count = 4096;
    Color sum;
    for (size_t first = 0; first < count; first += lanes) {
        const Sequence sequence(UInt::counting_from(first), 0);
        sum += estimate(sequence.point(0), sequence.number(1));
    }
    return Rgb(sum_of_lanes(sum.x), sum_of_lanes(sum.y), sum_of_lanes(sum.z)) / float(count);
}

}  // namespace matprev
