#pragma once

#include <vector>

#include "base/diagnostics.h"
#include "base/files.h"

namespace matprev {

/// The frames of 1..count that text such as "1-12" or "1,5,9-12" names; all of them for "".
std::vector<int> select_frames(std::string_view range, int count, Warnings& warnings);

bool has_frame_number(const fs::path& pattern);

/// Replaces the last run of # in the file's name by the frame, padded with zeros to its length.
fs::path frame_path(const fs::path& pattern, int frame);

/// The frames for which `pattern` names a file, in order.
std::vector<int> existing_frames(const fs::path& pattern);

}  // namespace matprev
