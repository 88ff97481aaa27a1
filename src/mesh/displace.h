#pragma once

#include <functional>
#include <span>

#include "mesh/mesh.h"

namespace matprev {

/// Writes how far each point rises, in lengths of one unit of UV on the surface. A point is a u, a
/// v and the area in UV space that it stands for.
using HeightField = std::function<void(std::span<const Float3> points, std::span<float> heights)>;

/// Splits the triangles of each slot that has a height field, into at most `budget` unless they are
/// more already, and moves their vertices along the normals. Vertices in one place move together,
/// so no seam opens. The normals stay as they were, for a bump map to tilt.
Mesh displace(const Mesh& mesh, std::span<const HeightField> by_slot, size_t budget);

}  // namespace matprev
