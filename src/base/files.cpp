#include "base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>

#include "base/diagnostics.h"

namespace matprev {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const fs::path& file, std::string_view verb, std::error_code reason) {
    throw Error(fmt::format("{}: cannot {}: {}", file.string(), verb, reason.message()));
}

std::string read_start(const fs::path& file, size_t size) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) fail(file, "read", last_error());
    std::string bytes(size, '\0');
    stream.read(bytes.data(), std::streamsize(size));
    if (stream.bad()) fail(file, "read", last_error());
    bytes.resize(size_t(stream.gcount()));
    return bytes;
}

}  // namespace

void require_file(const fs::path& file) {
    std::error_code reason;
    if (!fs::is_regular_file(file, reason)) {
        if (reason) fail(file, "read", reason);
        throw Error(fmt::format("{}: cannot read: it is a folder or a device", file.string()));
    }
    constexpr std::string_view lfs_header = "version https://git-lfs";
    if (read_start(file, lfs_header.size()) == lfs_header) {
        throw Error(fmt::format(
            "{}: this is a Git LFS pointer\n  fetch the file with: git lfs pull", file.string()));
    }
}

std::string read_text(const fs::path& file, size_t max_megabytes) {
    require_file(file);
    const size_t size = fs::file_size(file);
    if (size > max_megabytes << 20) {
        throw Error(fmt::format("{}: {} MB is past the limit of {} MB for this kind of file",
                                file.string(), size >> 20, max_megabytes));
    }
    std::string text = read_start(file, size);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos) {
        throw Error(fmt::format("{}: this is binary data or UTF-16\n  save it as UTF-8 text",
                                file.string()));
    }
    return text;
}

std::string read_bytes(const fs::path& file) { return read_start(file, fs::file_size(file)); }

std::string checksum(const fs::path& file) {
    if (!fs::exists(file)) return {};
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
    for (const unsigned char byte : read_bytes(file)) hash = (hash ^ byte) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

fs::path resolve_path(const fs::path& folder, std::string written) {
    std::ranges::replace(written, '\\', '/');
    return folder / written;
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return *fs::relative(fs::absolute(path), fs::absolute(folder)).begin() != "..";
}

std::string extension_of(const fs::path& file) { return lowercase(file.extension().string()); }

void prepare_output(const fs::path& file, std::span<const fs::path> inputs) {
    for (const fs::path& input : inputs) {
        if (std::error_code missing; fs::equivalent(file, input, missing)) {
            throw Error(fmt::format("{}: this is one of the inputs\n  write to another name",
                                    file.string()));
        }
    }
    const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
    std::error_code reason;
    fs::create_directories(folder, reason);
    if (reason) fail(file, "write", reason);
    if (access(folder.c_str(), W_OK) != 0) fail(file, "write", last_error());
    if (fs::exists(file, reason) && !fs::is_regular_file(file, reason)) {
        throw Error(fmt::format("{}: cannot write: it is a folder or a device", file.string()));
    }
    if (reason) fail(file, "write", reason);
}

Draft::Draft(fs::path file, std::string_view bytes)
    : file_(std::move(file)),
      // The name is random because several machines may write into one shared folder.
      draft_(file_.parent_path() / fmt::format(".matprev-{:08x}.part", std::random_device()())) {
    std::FILE* stream = std::fopen(draft_.c_str(), "wbx");
    if (stream == nullptr) fail(file_, "write", last_error());

    std::error_code reason;
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size() ||
        std::fflush(stream) != 0 || fsync(fileno(stream)) != 0) {
        reason = last_error();
    }
    if (std::fclose(stream) != 0 && !reason) reason = last_error();
    if (reason) {
        unlink(draft_.c_str());
        fail(file_, "write", reason);
    }
}

Draft::~Draft() {
    if (!draft_.empty()) unlink(draft_.c_str());
}

const fs::path& Draft::commit() {
    if (std::rename(draft_.c_str(), file_.c_str()) != 0) fail(file_, "write", last_error());
    draft_.clear();
    return file_;
}

}  // namespace matprev
