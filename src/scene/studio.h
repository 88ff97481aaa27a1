#pragma once

#include "image/image.h"
#include "spec/presets.h"

namespace matprev {

/// A preset's sky as a latitude-longitude image.
Image paint_environment(const Preset& preset);

/// The linear colours of the pedestal's top: checks for glass to bend, and a pointer, so that even
/// a plain sphere is seen to turn.
Image paint_dial();

inline constexpr Rgb rim_color{0.1f}, core_color{0.4f};

}  // namespace matprev
