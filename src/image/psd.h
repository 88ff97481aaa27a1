#pragma once

#include <vector>

#include "base/files.h"

namespace matprev {

/// The first alpha channel of a grey or RGB Photoshop document, which OpenImageIO leaves out, or
/// nothing. If the document `has_transparency`, that comes before it in the file.
std::vector<float> read_psd_alpha(const fs::path& name, std::string_view bytes,
                                  bool has_transparency);

}  // namespace matprev
