#pragma once

#include "viewer/page_state.h"

namespace matprev {

/// Tells a JSON input from what it was. Empty for other formats, which are never written.
std::string version_of_input(const fs::path& input);

/// The input itself if it is JSON, and otherwise a free name beside it.
fs::path save_target(const fs::path& input);

/// Writes the edits into the input, or into a new file that extends it, and returns that file.
/// `unedited` is the input's document. Throws if the input is no longer at the state's version.
fs::path save_edits(const fs::path& input, const Document& unedited, const PageState& state);

}  // namespace matprev
