#pragma once

#include "base/files.h"

namespace matprev {

/// The folder above the one that OpenImageIO was loaded from. In a conda environment, which need
/// not be active, ffmpeg and the fonts are under it too.
fs::path library_prefix();

}  // namespace matprev
