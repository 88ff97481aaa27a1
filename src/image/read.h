#pragma once

#include <optional>
#include <set>

#include "base/files.h"
#include "image/image.h"

namespace matprev {

/// An image's values as its file holds them: not decoded from sRGB, not multiplied by alpha.
/// Grey is copied to red, green and blue, and a missing alpha is 1.
struct StoredImage {
    Image image;
    int max_code = 0;  ///< What stood for 1 in a file of integers; 0 for one of floats.
    Metadata metadata{};
    std::set<std::string> layers{};

    bool integer() const { return max_code > 0; }
};

/// With a `layer`, reads the channels LAYER.R, LAYER.G, LAYER.B and LAYER.A instead.
StoredImage read_image(const fs::path& file, const std::string& layer = {});

/// Nothing unless the file has 8 bits a channel, and at least `min_pixels`.
std::optional<Raster<Codes>> read_codes(const fs::path& file, size_t min_pixels);

/// Whether the extension is that of a common image format.
bool is_image_name(const fs::path& file);

}  // namespace matprev
