#pragma once

#include "image/image.h"
#include "spec/load_context.h"
#include "spec/render_settings.h"

namespace matprev {

/// Reads what the view needs. Throws if OpenColorIO does not have it.
void load_view(View& view, const LoadContext& context);

/// From linear, premultiplied pixels to display values with straight alpha, which are neither
/// clipped nor rounded.
Image apply_view(const Image& linear, const View& view);

/// The view, rounded to what a PNG of 8 or 16 bits holds.
Image as_png_values(const Image& linear, const View& view, int bits);

bool is_srgb_display(const View& view);

}  // namespace matprev
