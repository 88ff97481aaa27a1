#pragma once

#include "mesh/mesh.h"

namespace matprev {

/// A sphere of radius 1, with the UVs of the analytic one.
Mesh make_sphere(int segments);

/// A square from -1 to 1 in X and Z, with the UVs of the analytic one.
Mesh make_plane();

/// A cube from -1 to 1 with rounded edges. Each face shows the whole texture.
Mesh make_cube();

/// A round sheet that hangs in folds, as if over a ball. It stands on y = -1 and fits within -1..1.
Mesh make_cloth(int segments);

/// The rounded edge that goes under a disc of radius 1 to make the pedestal.
Mesh make_pedestal_rim();

}  // namespace matprev
