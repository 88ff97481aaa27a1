#pragma once

#include <map>

#include "base/files.h"
#include "image/image.h"

namespace matprev {

/// Further images for an EXR, which become the channels NAME.R, NAME.G, NAME.B and NAME.A.
using Layers = std::map<std::string, const Image*>;

/// Throws unless the name ends in .png or .exr.
void require_image_format(const fs::path& file);

/// Writes linear, premultiplied pixels, atomically. An EXR holds them as they are, in 32-bit
/// floats; a PNG holds 8-bit sRGB with straight alpha.
void write_image(const fs::path& file, const Image& image, const Metadata& metadata = {},
                 const Layers& layers = {});

}  // namespace matprev
