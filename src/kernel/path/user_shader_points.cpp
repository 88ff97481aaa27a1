#include "kernel/path/user_shader_points.h"

namespace matprev {
namespace {

/// Shading can send off shadow rays, which ask for opacity, so each Purpose has its own.
Interpreter& machine_for(Purpose purpose) {
    thread_local std::array<Interpreter, size_t(Purpose::count)> machines;
    return machines[size_t(purpose)];
}

const ShaderProgram& program_for(const ObjectView& object, const MaterialView& material,
                                 Purpose purpose) {
    const bool faceted = object.geometry == Geometry::mesh;
    return (faceted ? material.shader->faceted : material.shader->smooth)[size_t(purpose)];
}

}  // namespace

ShaderPoints::ShaderPoints(const FrameView& frame, const ObjectView& object,
                           const MaterialView& material, Purpose purpose, size_t vectors)
    : GraphPoints(
          machine_for(purpose), program_for(object, material, purpose),
          {material.parameters, *material.shader->state, material.shader->state->fit.table.data()},
          frame, object, vectors) {}

}  // namespace matprev
