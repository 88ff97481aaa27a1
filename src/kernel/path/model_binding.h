#pragma once

#include <optional>

#include "contract/kernel_api.h"
#include "kernel/graph/computed_material.h"
#include "kernel/path/path_vertex.h"

namespace matprev {

/// Runs a material's graph on `arrivals`, as many vectors at a time as the interpreter takes.
class MaterialInputs {
public:
    MaterialInputs(const FrameView& frame, const SurfaceView& surface,
                   const Batch<Arrival>& arrivals);

    /// Moves on to the vector that starts at `first`, and gives its `point` the shading normal.
    void advance(size_t first, SurfaceInteraction& point);

    template <class Model>
    Model bind(const SurfaceInteraction& point) const {
        return computed_.bind<Model>(vector_, point);
    }

private:
    const FrameView& frame_;
    const SurfaceView& surface_;
    const Batch<Arrival>& arrivals_;
    ComputedMaterial computed_;
    size_t vector_ = 0;
};

/// Calls `shade(vertex, model, hit)` for each vector of `arrivals`.
template <class Model, class Shade>
void for_each_vertex(const Wavefront& wavefront, const SurfaceView& surface,
                     Batch<Arrival>& arrivals, Shade shade) {
    std::optional<MaterialInputs> inputs;
    if (surface.material.graph != nullptr) inputs.emplace(wavefront.frame, surface, arrivals);
    Model model;
    arrivals.for_each([&](const Arrival& arrival, Mask active, size_t first) {
        PathVertex vertex(wavefront, surface, arrival, active);
        if (inputs) {
            inputs->advance(first, vertex.point);
            model = inputs->bind<Model>(vertex.point);
        } else if (first == 0 || surface.material.textured) {
            model =
                bind_parameters<Model>(MaterialSource{surface.material, vertex.point.footprint});
        }
        shade(vertex, model, arrival.hit);
    });
}

template <class Model>
Model bind_at(const Probe& probe) {
    const SurfaceInteraction point = probed_point({probe.uv.x, probe.uv.y});
    if (probe.material.graph == nullptr)
        return bind_parameters<Model>(MaterialSource{probe.material, point.footprint});
    const FrameView frame{};
    const ObjectView object{};
    ComputedMaterial computed(frame, object, probe.material, 1);
    computed.points.set_probe(0, point.footprint.uv, Vec3(probe.view));
    computed.points.interpreter.run(Section::point, 1);
    return computed.bind<Model>(0, point);
}

/// The material's opacity, which is its parameter `index`.
Float opacity_at(const FrameView& frame, const SurfaceView& surface, const Path& path,
                 const Hit& hit, size_t index);

}  // namespace matprev
