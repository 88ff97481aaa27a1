#pragma once

#include "mesh/mesh.h"

namespace matprev {

/// Three per triangle: those that the file gives, and elsewhere MikkTSpace's, which bakers use.
std::vector<Tangent> compute_tangents(const Mesh& mesh);

}  // namespace matprev
