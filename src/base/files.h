#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace matprev {

namespace fs = std::filesystem;

/// Throws unless `file` is a readable file with real content (not a Git LFS pointer).
void require_file(const fs::path& file);

/// The UTF-8 text of `file`, without a byte order mark.
std::string read_text(const fs::path& file, size_t max_megabytes);

/// A path written inside a file in `folder`. Backslashes count as separators.
fs::path resolve_path(const fs::path& folder, std::string written);

/// The extension with its dot, in lower case.
std::string extension_of(const fs::path& file);

/// Creates the folders above `file`, and throws unless the file can be written there.
void prepare_output(const fs::path& file);

/// Replaces `file` in one step: a failed or interrupted write leaves the earlier file whole.
void write_atomically(const fs::path& file, std::span<const unsigned char> bytes);

}  // namespace matprev
