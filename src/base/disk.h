#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "base/files.h"

namespace matprev {

/// A question to the file system or the environment, which a result depends on.
struct Query {
    enum class Kind : uint8_t {
        content,   ///< What a file holds, or that it is missing.
        presence,  ///< Whether a path is a file, a folder or nothing.
        spelling,  ///< Which entries of a folder have a name, in any letter case.
        listing,   ///< The names in a folder.
        tree,      ///< The versions of the files under a folder: `name` is FOLDER/*.EXTENSION.
        variable   ///< The value of an environment variable.
    };

    /// The answer as it is now. For `content`, it changes when the file is written or replaced.
    std::string answer() const;

    auto operator<=>(const Query&) const = default;

    Kind kind = Kind::content;
    std::string name;
    size_t limit = 0;  ///< How many entries of a tree are visited.
};

/// The one way in which inputs are read or looked for. It records each query, failed ones too,
/// with the answer that held before the read. Any thread may call it.
class Disk {
public:
    /// Says whether a file may be read.
    using Guard = std::function<bool(const fs::path&)>;

    explicit Disk(Guard may_read = {}) : may_read_(std::move(may_read)) {}
    Disk(const Disk& other) : may_read_(other.may_read_), answers_(other.answers()) {}
    Disk& operator=(const Disk& other);
    ~Disk() = default;

    /// For a library that reads the file itself. Throws unless it is there and has real content.
    fs::path open(const fs::path& file);
    std::string read_text(const fs::path& file, size_t max_megabytes);
    std::string read_bytes(const fs::path& file);
    /// For a file that is read if it is there.
    bool has_file(const fs::path& file);

    /// For a place that is only tried on the way.
    bool exists(const fs::path& path);
    bool is_folder(const fs::path& path);
    /// The entries of a folder, in order.
    std::vector<fs::path> list(const fs::path& folder);
    /// The files with this extension among the first `limit` entries under a folder, in order.
    /// Hidden folders are left out.
    std::vector<fs::path> list_tree(const fs::path& folder, const std::string& extension,
                                    size_t limit);
    /// Empty if it is not set.
    std::string variable(const std::string& name);

    /// An input that a file in `folder` names, found as Windows would find it: backslashes
    /// separate, and letter case matters only where it tells two files apart.
    fs::path resolve(const fs::path& folder, std::string written);
    /// As `resolve`, for what an exporter wrote on another machine: if C:/work/maps/a.png is
    /// missing, work/maps/a.png, maps/a.png and a.png are tried in `folder`.
    fs::path resolve_exported(const fs::path& folder, const std::string& written);

    /// Another with the same guard, and nothing recorded.
    Disk blank() const { return Disk(may_read_); }
    void merge(const Disk& other);
    std::map<Query, std::string> answers() const;
    /// The files that were read, or wanted and missing.
    std::vector<fs::path> files() const;

    /// Walking a tree takes far longer than all other queries.
    enum class Trees : uint8_t { skip, walk };
    /// Whether any query would now get another answer.
    bool has_changed(Trees trees = Trees::skip) const;

private:
    std::string record(const Query& query, std::string answer);
    std::string ask(Query::Kind kind, const std::string& name);
    fs::path entry_named(const fs::path& folder, const fs::path& name);

    Guard may_read_;
    mutable std::mutex mutex_;
    std::map<Query, std::string> answers_;
};

}  // namespace matprev
