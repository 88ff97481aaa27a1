#include "kernel/graph/computed_material.h"

namespace matprev {
namespace {

Interpreter& shading_interpreter() {
    thread_local Interpreter interpreter;
    return interpreter;
}

}  // namespace

ComputedMaterial::ComputedMaterial(const FrameView& frame, const ObjectView& object,
                                   const MaterialView& material, size_t vectors)
    : points(shading_interpreter(), material.graph->parameters,
             {material.graph->textures, *material.graph->faults}, frame, object, vectors),
      material_(material) {}

Vec3 ComputedMaterial::normal(size_t vector, const SurfaceInteraction& point) const {
    const ParamValue& value = material_.normal_map;
    if (!value.computed()) return point.normal;
    const Vec3 n =
        normalize(points.finite(Section::point, size_t(value.output), vector)) * point.side;
    // It stays above the surface, as a normal map's does.
    return normalize(n + point.smooth_normal * max(1e-3f - dot(n, point.smooth_normal), 0));
}

Float computed_opacity(const FrameView& frame, const SurfaceView& surface, const Path& path,
                       const Hit& hit) {
    // Shading sends off shadow rays, which come here while its own interpreter is in use.
    thread_local Interpreter interpreter;
    const GraphView& graph = *surface.material.graph;
    GraphPoints points(interpreter, graph.opacity, {graph.textures, *graph.faults}, frame,
                       frame.objects[surface.object], 1);
    points.set_point(0, locate(frame, surface, path, hit), path, hit);
    interpreter.run(Section::point, 1);
    return points.finite(Section::point, 0, 0).x;
}

}  // namespace matprev
