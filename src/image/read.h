#pragma once

#include "base/files.h"
#include "image/image.h"

namespace matprev {

/// An image's values as its file holds them: not decoded from sRGB, not multiplied by alpha.
/// Grey is copied to red, green and blue, and a missing alpha is 1.
struct StoredImage {
    Image image;
    bool integer = false;  ///< Whether the file holds integers, which were scaled to 0..1.
};

StoredImage read_image(const fs::path& file);

}  // namespace matprev
