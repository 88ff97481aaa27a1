#pragma once

#include "base/files.h"
#include "image/image.h"

namespace matprev {

/// A further image for an EXR. Its first channels are named NAME.LETTER, one for each letter.
struct ExrLayer {
    std::string_view name;
    const Image* image;
    std::string_view channels = "RGBA";
};
using Layers = std::vector<ExrLayer>;

struct PngFormat {
    int bits = 8;
    bool srgb = true;  ///< Other displays get no colour tag.
};

/// Throws unless the name ends in .png or .exr.
void require_image_format(const fs::path& file);

/// Writes linear, premultiplied pixels, atomically. An EXR holds them as they are, in 32-bit
/// floats; a PNG holds 8-bit sRGB with straight alpha.
void write_image(const fs::path& file, const Image& image, const Metadata& metadata = {},
                 const Layers& layers = {});

/// Writes display values from 0 to 1, with straight alpha, atomically.
void write_png(const fs::path& file, const Image& shown, const PngFormat& format,
               const Metadata& metadata);

/// The bytes that `write_png` and `write_image` write. `name` is for messages.
std::string encode_png(const Image& shown, const PngFormat& format = {},
                       const Metadata& metadata = {}, const fs::path& name = "image.png");
std::string encode_exr(const Image& image, const Metadata& metadata = {}, const Layers& layers = {},
                       const fs::path& name = "image.exr");

}  // namespace matprev
