#pragma once

#include <OpenImageIO/imageio.h>

#include "base/files.h"

namespace matprev {

/// Null on failure, which leaves its reason in `OIIO::geterror`.
OIIO::ImageInput::unique_ptr open_image(const fs::path& file, const OIIO::ImageSpec& hints = {});

/// The bytes of a file, which OpenImageIO is not trusted to write: it can take a short write for a
/// success. `pixels` have the type and the channels of `spec`.
std::string encode_image(const fs::path& name, const char* format, const OIIO::ImageSpec& spec,
                         const void* pixels);

inline void write_encoded(const fs::path& file, const char* format, const OIIO::ImageSpec& spec,
                          const void* pixels) {
    write_atomically(file, encode_image(file, format, spec, pixels));
}

}  // namespace matprev
