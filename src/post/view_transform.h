#pragma once

#include "image/image.h"
#include "spec/render_settings.h"

namespace matprev {

/// From linear, premultiplied pixels to display values with straight alpha, which are neither
/// clipped nor rounded. Throws if OpenColorIO does not have the view.
Image apply_view(const Image& linear, const View& view);

/// The view, rounded to what a PNG of 8 or 16 bits holds.
Image as_png_values(const Image& linear, const View& view, int bits);

bool is_srgb_display(const View& view);

}  // namespace matprev
