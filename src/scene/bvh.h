#pragma once

#include <memory>

#include "mesh/mesh.h"

namespace matprev {

/// Embree's acceleration structure over `mesh`, which must outlive it.
std::shared_ptr<RTCSceneTy> build_bvh(const Mesh& mesh);

}  // namespace matprev
