#pragma once

#include "contract/kernel_api.h"

namespace matprev {

void flip_tile(const FlipPass& pass, const Tile& tile) noexcept;

}  // namespace matprev
