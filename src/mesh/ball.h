#pragma once

#include "mesh/mesh.h"

namespace matprev {

/// The parts of the shader ball that show the material: a hollow head and its foot, each closed.
/// Like the sphere, it stands on y = -1 and fits within -1..1.
Mesh make_ball(int segments);

/// Takes a sphere of radius 1 to the ball's core, which fills the hollow but for a narrow gap.
Transform ball_core();

}  // namespace matprev
