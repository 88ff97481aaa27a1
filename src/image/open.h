#pragma once

#include <OpenImageIO/imageio.h>

#include "base/files.h"

namespace matprev {

/// Null on failure, which leaves its reason in `OIIO::geterror`.
inline OIIO::ImageInput::unique_ptr open_image(const fs::path& file,
                                               const OIIO::ImageSpec& hints = {}) {
    const std::string name = file.string();
    // OpenImageIO 2 takes what follows a question mark for options, unless it is told the format.
    if (name.find('?') != std::string::npos && file.has_extension()) {
        auto input = OIIO::ImageInput::create(extension_of(file).substr(1));
        if (OIIO::ImageSpec spec; input && input->open(name, spec, hints)) return input;
    }
    return OIIO::ImageInput::open(name, &hints);
}

}  // namespace matprev
