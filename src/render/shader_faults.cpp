#include "render/shader_faults.h"

#include <fmt/format.h>

#include "contract/shader_view.h"

namespace matprev {

void require_shaders_ended(const FrameView& frame) {
    for (const SurfaceView& surface : frame.surfaces) {
        const ShaderView* shader = surface.material.shader;
        if (shader == nullptr || !shader->state->endless) continue;
        throw Error(
            fmt::format("{}: a loop in this program does not end\n  it was stopped after {} rounds",
                        shader->place, ShaderState::max_iterations));
    }
}

Warnings take_shader_warnings(const FrameView& frame) {
    Warnings warnings;
    for (const SurfaceView& surface : frame.surfaces) {
        const ShaderView* shader = surface.material.shader;
        if (shader == nullptr || !shader->state->not_finite ||
            shader->state->reported.exchange(true))
            continue;
        warnings.push_back(fmt::format(
            "{}: the program gives NaN or infinity, which is shown as black\n  look for a "
            "division by 0 or the root of a negative number",
            shader->place));
    }
    return warnings;
}

}  // namespace matprev
