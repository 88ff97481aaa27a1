#pragma once

#include "mesh/mesh.h"

namespace matprev {

/// What MeshView::shells points to. Only the triangles of `solid_slots` form shells. One that lies
/// in another of its material, and faces the other way, is a hollow in it, and takes its number.
std::vector<uint32_t> find_shells(const Mesh& mesh, const std::vector<bool>& solid_slots);

}  // namespace matprev
