#pragma once

#include <vector>

#include "render/render.h"

namespace matprev {

/// Traces photons from the frame's lamps and suns, and fills in `map`, which points into the
/// result. It leaves `map` alone if nothing would focus them.
std::vector<CausticMap::Cell> trace_caustics(const KernelApi& kernel, FrameView frame,
                                             CausticMap& map, const OnProgress& on_progress);

}  // namespace matprev
