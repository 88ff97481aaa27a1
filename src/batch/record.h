#pragma once

#include <chrono>
#include <optional>

#include "import/document.h"

namespace matprev {

/// Text that changes whenever the file does, and is the same on every machine that mounts it.
/// Empty if there is no file.
std::string stamp_of(const fs::path& file);

/// Whether the file may have changed at or after `time`, given how coarse file times can be.
bool changed_since(const fs::path& file, std::chrono::system_clock::time_point time);

/// A query that frames depend on, with an answer that holds from run to run.
struct Dependency {
    std::string file;  ///< The query's name.
    std::string
        checksum;  ///< Of a file's content, and empty if it is missing; else the answer itself.
    std::string stamp;  ///< If set, a file with this stamp has that checksum.
    Query::Kind kind = Query::Kind::content;
    size_t limit = 0;

    bool operator==(const Dependency&) const = default;
};

/// Reads each large file and walks each tree once, however many materials use it. One thread at a
/// time may call it.
class Checksums {
public:
    /// The answer as it is now. A file is not read if its stamp is still that of `before`.
    Dependency update(const Dependency& before);

private:
    std::map<std::string, Dependency> known_;
    std::map<Query, std::string> trees_;
};

/// What is kept of a finished turntable. It only saves time: without it, the input is loaded and
/// the frames are decoded to find the keys that they hold.
struct Record {
    std::string request;  ///< Stands for the input's path, the options and the renderer.
    std::vector<Dependency> dependencies;
    std::string key;   ///< Stands for all that decides the pixels.
    std::string seal;  ///< Stands for the stamps of the files that were written.
    int frames = 0, width = 0, height = 0;
    InputValues values;
    Warnings warnings;
};

/// For each sheet, by its file, text that stands for its content and its stamp.
using Seals = std::map<std::string, std::string>;

/// Nothing if the file is missing, damaged or of another version.
std::optional<Record> read_record(const fs::path& file);
void write_record(const fs::path& file, const Record& record);
Seals read_seals(const fs::path& file);
void write_seals(const fs::path& file, const Seals& seals);

}  // namespace matprev
