#pragma once

#include "image/image.h"
#include "spec/load_context.h"
#include "spec/render_settings.h"

// OpenColorIO. Any thread may call these.
namespace matprev {

/// Throws if the config does not have the view.
std::shared_ptr<const OcioTransform> load_ocio(const OcioView& view, const LoadContext& context);

/// Turns linear Rec. 709 with straight alpha into the display's values.
void apply_ocio(const OcioView& view, Image& image);

std::string ocio_display_name(const OcioView& view);

/// Stands for what the transform does, wherever its files are. Empty for a view of another kind.
std::string ocio_fingerprint(const OcioView& view);

}  // namespace matprev
