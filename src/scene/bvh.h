#pragma once

#include <memory>

#include "mesh/mesh.h"

namespace matprev {

/// What matters more: the time to build a BVH, or the time to trace rays through it.
enum class BvhQuality : uint8_t { fast_build, fast_trace };

/// Turns each triangle so that it starts opposite its longest edge. Embree's quick test finds the
/// far edge from the other two, and would miss a short one.
void start_at_widest_corners(Mesh& mesh);

/// No ray slips between the triangles, once they have been turned so. The mesh must outlive it.
std::shared_ptr<RTCSceneTy> build_bvh(const Mesh& mesh, BvhQuality quality);

}  // namespace matprev
