#pragma once

#include "image/image.h"

namespace matprev {

/// Where a pixel's indirect light alone is far above all the light of its neighbours, shares the
/// excess among those nearby. The sum of the image stays as it was. `indirect` is as in FrameView.
void spread_fireflies(Image& image, const Raster<float>& indirect, int samples);

}  // namespace matprev
