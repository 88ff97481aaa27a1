#pragma once

#include "base/cache.h"

namespace matprev {

enum class NormalConvention : uint8_t { unclear, opengl, directx };

/// Tells from a normal map's texels which way its green points.
NormalConvention find_normal_convention(const fs::path& file, Disk& disk, Cache& cache);

}  // namespace matprev
