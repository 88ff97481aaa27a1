#include "render/shader_faults.h"

#include <fmt/format.h>

#include "contract/shader_view.h"

namespace matprev {
namespace {

/// Calls `use(faults, place)` for each shader and each material's graph.
template <class Use>
void for_each_program(const FrameView& frame, Use use) {
    for (const SurfaceView& surface : frame.surfaces) {
        if (const ShaderView* shader = surface.material.shader) use(*shader->state, shader->place);
        if (const GraphView* graph = surface.material.graph) use(*graph->faults, graph->place);
    }
}

}  // namespace

void require_shaders_ended(const FrameView& frame) {
    for_each_program(frame, [](const ProgramFaults& faults, std::string_view place) {
        if (!faults.endless) return;
        throw Error(
            fmt::format("{}: a loop in this program does not end\n  it was stopped after {} rounds",
                        place, ProgramFaults::max_iterations));
    });
}

Warnings take_shader_warnings(const FrameView& frame) {
    Warnings warnings;
    for_each_program(frame, [&](ProgramFaults& faults, std::string_view place) {
        if (!faults.not_finite || faults.reported.exchange(true)) return;
        warnings.push_back(fmt::format(
            "{}: the program gives NaN or infinity, which is shown as black\n  look for a "
            "division by 0 or the root of a negative number",
            place));
    });
    return warnings;
}

}  // namespace matprev
