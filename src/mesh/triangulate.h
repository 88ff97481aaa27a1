#pragma once

#include <functional>
#include <span>

#include "base/vector.h"

namespace matprev {

/// The unit normal of a polygon that may be concave or not quite flat; zero if it has no area.
Double3 polygon_normal(std::span<const Double3> points);

/// Calls `emit` with the corners of each of the n - 2 triangles of a polygon, convex or not.
void triangulate(std::span<const Double3> points, const Double3& normal,
                 const std::function<void(size_t, size_t, size_t)>& emit);

}  // namespace matprev
