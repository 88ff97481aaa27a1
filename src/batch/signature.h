#pragma once

#include "batch/record.h"

// A batch signs each frame and animation with its key. That shows whether the file is current,
// and that the batch may replace or delete it.
namespace matprev {

/// The name of the key in a frame's metadata.
inline constexpr const char* key_name = "matprev.key";

/// The angle is what counts, so the first frame stays when the number of frames changes.
std::string frame_key(const Record& record, int frame);

/// The comment that an animation of the record's frames ends with.
std::string animation_signature(const Record& record);

/// Nothing unless the file is a whole image. The key is empty if the image is not signed.
std::optional<std::string> key_in(const fs::path& frame);

/// Searches the bytes, so it finds a signature in a damaged file too.
bool is_signed(const fs::path& file, std::string_view signature = key_name);

}  // namespace matprev
