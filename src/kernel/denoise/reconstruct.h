#pragma once

#include "contract/kernel_api.h"

namespace matprev {

void reconstruct_tile(const Reconstruction& job, const Tile& tile) noexcept;

}  // namespace matprev
