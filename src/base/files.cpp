#include "base/files.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>

#include "base/diagnostics.h"
#include "base/lists.h"

namespace matprev {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const fs::path& file, std::string_view verb, std::error_code reason) {
    throw Error(fmt::format("{}: cannot {}: {}", file.string(), verb, reason.message()));
}

void append_bytes(const fs::path& file, size_t offset, size_t size, std::string& bytes) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream.seekg(std::streamoff(offset))) fail(file, "read", last_error());
    const size_t start = bytes.size();
    bytes.resize(start + size);
    stream.read(&bytes[start], std::streamsize(size));
    if (stream.bad()) fail(file, "read", last_error());
    bytes.resize(start + size_t(stream.gcount()));
}

std::string read_start(const fs::path& file, size_t size) {
    std::string bytes;
    append_bytes(file, 0, size, bytes);
    return bytes;
}

/// Read as OBJ or JSON, these would get a message that misses the point.
void refuse_other_kinds(const fs::path& file) {
    const auto refuse = [&](std::initializer_list<const char*> extensions, const char* message) {
        if (contains(extensions, extension_of(file)))
            throw Error(fmt::format("{}: {}", file.string(), message));
    };
    refuse({".3ds", ".abc", ".blend", ".dae", ".usd", ".usda", ".usdc", ".usdz"},
           "this format is not read\n  export it as glTF, FBX, OBJ, PLY or STL");
    refuse({".exr", ".hdr", ".jpeg", ".jpg", ".png", ".tga", ".tif", ".tiff"},
           "this is an image\n  name it in a material as a texture, or light with it by --env");
}

/// Where a chain of symbolic links ends, whether or not there is a file.
fs::path follow_links(fs::path file) {
    constexpr int max_links = 40;
    std::error_code unreachable;
    for (int links = 0; fs::is_symlink(file, unreachable); ++links) {
        if (links == max_links) fail(file, "write", {ELOOP, std::generic_category()});
        file = file.parent_path() / fs::read_symlink(file);
    }
    return file;
}

}  // namespace

bool is_file(const fs::path& path) {
    std::error_code unreachable;
    return fs::is_regular_file(path, unreachable);
}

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

TextFile::TextFile(fs::path file, size_t max_megabytes) : file_(std::move(file)) {
    require_file(file_);
    refuse_other_kinds(file_);
    size_ = fs::file_size(file_);
    if (size_ > max_megabytes << 20) {
        throw Error(fmt::format("{}: {} MB is past the limit of {} MB for this kind of file",
                                file_.string(), size_ >> 20, max_megabytes));
    }
    if (read_start(file_, 3) == "\xEF\xBB\xBF") offset_ = 3;
}

bool TextFile::read(size_t size, std::string& text) {
    const size_t start = text.size(), wanted = std::min(size, size_ - offset_);
    append_bytes(file_, offset_, wanted, text);
    offset_ += wanted;
    if (text.find('\0', start) != std::string::npos) {
        throw Error(fmt::format("{}: this is binary data or UTF-16\n  save it as UTF-8 text",
                                file_.string()));
    }
    return offset_ < size_;
}

std::string read_text(const fs::path& file, size_t max_megabytes) {
    std::string text;
    TextFile(file, max_megabytes).read(SIZE_MAX, text);
    return text;
}

std::string read_bytes(const fs::path& file) { return read_start(file, fs::file_size(file)); }

std::string checksum_of(std::string_view bytes) {
    uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

std::string checksum(const fs::path& file) {
    return fs::exists(file) ? checksum_of(read_bytes(file)) : std::string();
}

fs::path install_prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

void* load_module(const std::string& name, const char* symbol) {
    const fs::path file = install_prefix() / "lib/matprev" / (name + ".so");
    void* module = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* found = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (found == nullptr)
        throw Error(fmt::format("cannot load {}\n  build or install matprev again", dlerror()));
    return found;
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return *fs::relative(fs::absolute(path), fs::absolute(folder)).begin() != "..";
}

bool is_among(const fs::path& file, std::span<const fs::path> files) {
    return std::ranges::any_of(files, [&](const fs::path& other) {
        std::error_code missing;
        return fs::equivalent(file, other, missing);
    });
}

std::string extension_of(const fs::path& file) { return lowercase(file.extension().string()); }

void prepare_output(const fs::path& file, std::span<const fs::path> inputs) {
    if (is_among(file, inputs))
        throw Error(
            fmt::format("{}: this is one of the inputs\n  write to another name", file.string()));
    const fs::path target = follow_links(file);
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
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
    : file_(follow_links(std::move(file))),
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

void remove_drafts(const fs::path& folder) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        if (name.starts_with(".matprev-") && name.ends_with(".part")) fs::remove(entry, ignored);
    }
}

}  // namespace matprev
