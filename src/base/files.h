#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace matprev {

namespace fs = std::filesystem;

/// False for a folder, and for a path that cannot be reached.
bool is_file(const fs::path& path);

/// Throws unless `file` is a readable file with real content (not a Git LFS pointer).
void require_file(const fs::path& file);

/// Reads UTF-8 text a piece at a time, without its byte order mark.
class TextFile {
public:
    TextFile(fs::path file, size_t max_megabytes);

    /// Appends up to `size` more bytes to `text`, and says whether any are left.
    bool read(size_t size, std::string& text);

private:
    fs::path file_;
    size_t offset_ = 0, size_ = 0;
};

std::string read_text(const fs::path& file, size_t max_megabytes);

std::string read_bytes(const fs::path& file);

/// Tells one content from another; it is no defence against forgery.
std::string checksum_of(std::string_view bytes);
/// Empty if there is no file.
std::string checksum(const fs::path& file);

/// Where the program is installed: the folder that holds bin, lib and share.
fs::path install_prefix();

/// Loads lib/matprev/NAME.so of the installation for good, and returns one of its symbols.
void* load_module(const std::string& name, const char* symbol);

/// Whether `path` is `folder` or lies under it, once links are followed. Neither need exist.
bool is_within(const fs::path& path, const fs::path& folder);

/// Whether `file` exists and is one of `files`, under any name.
bool is_among(const fs::path& file, std::span<const fs::path> files);

/// The extension with its dot, in lower case.
std::string extension_of(const fs::path& file);

/// Creates the folders above `file`, and throws if it cannot be written or is one of `inputs`.
void prepare_output(const fs::path& file, std::span<const fs::path> inputs = {});

/// A file's next content, written in full beside it. Until `commit`, the file is untouched. A
/// symbolic link stays, and its target gets the content.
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

/// Deletes the drafts that killed processes left directly in `folder`, which need not exist.
void remove_drafts(const fs::path& folder);

/// A failed or interrupted write leaves the earlier file whole.
inline void write_atomically(const fs::path& file, std::string_view bytes) {
    Draft(file, bytes).commit();
}

}  // namespace matprev
