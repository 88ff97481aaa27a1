#pragma once

#include "base/color.h"

namespace matprev {

/// The radiance of a new Unity scene's sky and ground, without the sun's disc.
Rgb unity_sky(const Float3& direction);

}  // namespace matprev
