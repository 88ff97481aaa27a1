#include "base/disk.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>

#include "base/diagnostics.h"

namespace matprev {
namespace {

using Kind = Query::Kind;
using Paths = std::vector<fs::path>;

std::string version_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    return fmt::format("{}:{} {} bytes at {}.{}", status.st_dev, status.st_ino, status.st_size,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string presence_of(const fs::path& path) {
    std::error_code unreachable;
    const fs::file_status status = fs::status(path, unreachable);
    if (fs::is_directory(status)) return "folder";
    return fs::exists(status) ? "file" : "";
}

Paths entries_of(const fs::path& folder) {
    Paths entries;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, no_folder))
        entries.push_back(folder / entry.path().filename());
    std::ranges::sort(entries);
    return entries;
}

Paths spellings_of(const fs::path& path) {
    Paths entries = entries_of(path.parent_path());
    std::erase_if(entries, [wanted = lowercase(path.filename().native())](const fs::path& entry) {
        return lowercase(entry.filename().native()) != wanted;
    });
    return entries;
}

Paths files_under(const fs::path& pattern, size_t limit) {
    Paths files;
    std::error_code reason;
    fs::recursive_directory_iterator entry(pattern.parent_path(),
                                           fs::directory_options::skip_permission_denied, reason);
    for (size_t count = 0; !reason && entry != fs::end(entry) && count < limit;
         entry.increment(reason), ++count) {
        const fs::path& path = entry->path();
        if (path.filename().string().starts_with('.')) entry.disable_recursion_pending();
        if (std::error_code unreadable;
            path.extension() == pattern.extension() && entry->is_regular_file(unreadable))
            files.push_back(path);
    }
    std::ranges::sort(files, {}, [](const fs::path& file) -> auto& { return file.native(); });
    return files;
}

std::string digest_of(const Paths& paths, Kind kind) {
    std::string text;
    for (const fs::path& path : paths)
        text += path.native() + '\0' + (kind == Kind::tree ? version_of(path) : "");
    return checksum_of(text);
}

}  // namespace

std::string Query::answer() const {
    switch (kind) {
        case Kind::content: return version_of(name);
        case Kind::presence: return presence_of(name);
        case Kind::spelling: return digest_of(spellings_of(name), kind);
        case Kind::listing: return digest_of(entries_of(name), kind);
        case Kind::tree: return digest_of(files_under(name, limit), kind);
        case Kind::variable: break;
    }
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? value : "";
}

Disk& Disk::operator=(const Disk& other) {
    if (this == &other) return *this;
    auto copy = other.answers();
    const std::scoped_lock lock(mutex_);
    may_read_ = other.may_read_;
    answers_ = std::move(copy);
    return *this;
}

/// The first answer is kept, so that a change between two reads shows.
std::string Disk::record(const Query& query, std::string answer) {
    const std::scoped_lock lock(mutex_);
    answers_.try_emplace(query, answer);
    return answer;
}

std::string Disk::ask(Kind kind, const std::string& name) {
    const Query query{kind, name};
    return record(query, query.answer());
}

fs::path Disk::open(const fs::path& file) {
    if (may_read_ && !may_read_(file))
        throw Error(
            fmt::format("{}: this file is outside the folder that may be read", file.string()));
    ask(Kind::content, file);
    require_file(file);
    return file;
}

std::string Disk::read_text(const fs::path& file, size_t max_megabytes) {
    return matprev::read_text(open(file), max_megabytes);
}

std::string Disk::read_bytes(const fs::path& file) { return matprev::read_bytes(open(file)); }

bool Disk::has_file(const fs::path& file) {
    return !ask(Kind::content, file).empty() && is_file(file);
}

bool Disk::exists(const fs::path& path) { return !ask(Kind::presence, path).empty(); }

bool Disk::is_folder(const fs::path& path) { return ask(Kind::presence, path) == "folder"; }

Paths Disk::list(const fs::path& folder) {
    Paths entries = entries_of(folder);
    record({Kind::listing, folder}, digest_of(entries, Kind::listing));
    return entries;
}

Paths Disk::list_tree(const fs::path& folder, const std::string& extension, size_t limit) {
    const fs::path pattern = folder / ("*" + extension);
    Paths files = files_under(pattern, limit);
    record({Kind::tree, pattern, limit}, digest_of(files, Kind::tree));
    return files;
}

std::string Disk::variable(const std::string& name) { return ask(Kind::variable, name); }

/// `folder / name`, or else the one entry whose name differs only in case.
fs::path Disk::entry_named(const fs::path& folder, const fs::path& name) {
    fs::path path = folder / name;
    if (exists(path)) return path;
    const Paths found = spellings_of(path);
    record({Kind::spelling, path}, digest_of(found, Kind::spelling));
    if (found.size() > 1) {
        throw Error(fmt::format("{}: this could mean {} or {}\n  write the letter case of one",
                                path.string(), found[0].string(), found[1].string()));
    }
    return found.empty() ? path : found.front();
}

fs::path Disk::resolve(const fs::path& folder, std::string written) {
    std::ranges::replace(written, '\\', '/');
    fs::path exact = folder / written;
    if (written.size() > PATH_MAX || exists(exact)) return exact;
    fs::path found = folder;
    for (const fs::path& name : fs::path(written)) {
        found = entry_named(found, name);
        if (!exists(found)) return exact;
    }
    return found;
}

fs::path Disk::resolve_exported(const fs::path& folder, const std::string& written) {
    constexpr int max_folders = 32;
    fs::path whole = resolve(folder, written);
    size_t slash = 0;
    for (int tried = 0; tried < max_folders && !exists(whole); ++tried) {
        slash = written.find_first_of("/\\", slash);
        slash = written.find_first_not_of("/\\", slash);
        if (slash == std::string::npos) break;
        if (fs::path tail = resolve(folder, written.substr(slash)); exists(tail)) return tail;
    }
    return whole;
}

void Disk::merge(const Disk& other) {
    auto more = other.answers();
    const std::scoped_lock lock(mutex_);
    answers_.merge(more);
}

std::map<Query, std::string> Disk::answers() const {
    const std::scoped_lock lock(mutex_);
    return answers_;
}

Paths Disk::files() const {
    Paths files;
    for (const auto& [query, answer] : answers()) {
        if (query.kind == Kind::content) files.emplace_back(query.name);
    }
    return files;
}

bool Disk::has_changed(Trees trees) const {
    return std::ranges::any_of(answers(), [&](const auto& known) {
        return (trees == Trees::walk || known.first.kind != Kind::tree) &&
               known.first.answer() != known.second;
    });
}

}  // namespace matprev
