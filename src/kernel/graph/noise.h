#pragma once

#include "contract/shader_ops.h"
#include "kernel/simd/math.h"
#include "kernel/simd/memory.h"

// Noises with the values that Open Shading Language and MaterialX give them.
namespace matprev {

/// `variant` holds Noise bits.
Vec3 perlin_noise(const Vec3& p, uint32_t variant);
Vec3 cell_noise(const Vec3& p, uint32_t variant);

}  // namespace matprev
