#pragma once

#include "contract/kernel_api.h"
#include "kernel/path/model_binding.h"

namespace matprev {

/// How the integrator uses a model. Each kind of model specialises it with:
///
///     static void shade(const Wavefront&, const SurfaceView&, Batch<Arrival>&);
///     static Color respond(const Probe&, const Vec3& l);
///     static Albedo albedo(const Probe&);
///
/// and, if its materials can be cut-outs:
///
///     static Float opacity(const FrameView&, const SurfaceView&, const Path&, const Hit&);
///
/// and, if they can glow, focus light or let it straight through:
///
///     static SurfaceOptics optics(const MaterialView&);
template <class Model>
struct ModelShader;

/// The least and the greatest value of a parameter, taking texels and graphs to lie within 0..1.
template <class Model>
Float2 extremes_of(const MaterialView& material, std::string_view name) {
    const ParamValue& value = material.parameters[index_of_parameter<Model>(name)];
    if (value.computed()) return {0, 1};
    const Rgb other = value.textured() ? value.low : value.constant;
    return {min_component(min_each(value.constant, other)),
            max_component(max_each(value.constant, other))};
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
