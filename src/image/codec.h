#pragma once

#include <OpenImageIO/imageio.h>

#include "base/files.h"

namespace matprev {

/// Null on failure, which leaves its reason in `OIIO::geterror`.
OIIO::ImageInput::unique_ptr open_image(const fs::path& file, const OIIO::ImageSpec& hints = {});

/// Writes atomically. `pixels` have the type and the channels of `spec`.
void write_encoded(const fs::path& file, const char* format, const OIIO::ImageSpec& spec,
                   const void* pixels);

}  // namespace matprev
