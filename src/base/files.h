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

std::string read_bytes(const fs::path& file);

/// Tells one content from another; it is no defence against forgery. Empty if there is no file.
std::string checksum(const fs::path& file);

/// A path written inside a file in `folder`. Backslashes count as separators.
fs::path resolve_path(const fs::path& folder, std::string written);

/// Whether `path` is `folder` or lies under it, once links are followed. Neither need exist.
bool is_within(const fs::path& path, const fs::path& folder);

/// The extension with its dot, in lower case.
std::string extension_of(const fs::path& file);

/// Creates the folders above `file`, and throws if it cannot be written or is one of `inputs`.
void prepare_output(const fs::path& file, std::span<const fs::path> inputs = {});

/// A file's next content, written in full beside it. Until `commit`, the file is untouched.
class Draft {
public:
    Draft(fs::path file, std::string_view bytes);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    /// Replaces the file in one step, and returns its path.
    const fs::path& commit();

private:
    fs::path file_, draft_;
};

/// A failed or interrupted write leaves the earlier file whole.
inline void write_atomically(const fs::path& file, std::string_view bytes) {
    Draft(file, bytes).commit();
}

}  // namespace matprev
