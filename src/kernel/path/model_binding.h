#pragma once

#include "contract/kernel_api.h"
#include "kernel/graph/material_source.h"
#include "kernel/models/parameters.h"
#include "kernel/path/path_vertex.h"

namespace matprev {

/// Calls `shade(vertex, model, hit)` for each vector of `arrivals`.
template <class Model, class Shade>
void for_each_vertex(const Wavefront& wavefront, const SurfaceView& surface,
                     Batch<Arrival>& arrivals, Shade shade) {
    Model model;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t first) {
        const PathVertex vertex(wavefront, surface, arrival, active);
        if (first == 0 || surface.material.textured)
            model =
                bind_parameters<Model>(MaterialSource{surface.material, vertex.point.footprint});
        shade(vertex, model, arrival.hit);
    });
}

template <class Model>
Model bind_at(const Probe& probe) {
    const Footprint footprint{{probe.uv.x, probe.uv.y}, 0};
    return bind_parameters<Model>(MaterialSource{probe.material, footprint});
}

}  // namespace matprev
