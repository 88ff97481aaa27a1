#pragma once

#include <vector>

#include "contract/frame_view.h"

namespace matprev {

/// Sorts objects into a tree of boxes, so that rays need not visit them all. The root comes first.
std::vector<Cluster> cluster_objects(std::span<const ObjectView> objects);

}  // namespace matprev
