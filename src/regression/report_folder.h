#pragma once

#include "inputs/search.h"
#include "regression/results.h"
#include "regression/verdict.h"

namespace matprev {

/// Sets a frame's outcome from a comparison.
void record(const Verdict& verdict, FrameResult& frame);

/// A report on disk: index.html, report.json and the images that they name.
class ReportFolder {
public:
    /// Clears an earlier report away, but refuses to replace files that are not a report's, or to
    /// surround any of `inputs`.
    ReportFolder(fs::path folder, std::span<const fs::path> inputs);

    /// Whether `folder` holds a report, finished or not. Searches for inputs pass over those.
    static bool is_at(const fs::path& folder);

    /// A new file of the report, which `frame` will list under `role`.
    fs::path add_file(FrameResult& frame, const std::string& role, std::string_view extension);
    /// `shown` has display values from 0 to 1, with straight alpha.
    void add_picture(FrameResult& frame, const std::string& role, const Image& shown);
    void add_heat_map(FrameResult& frame, const Verdict& verdict, const Image& test);

    void finish(const Results& results, const fs::path& references = {}) const;

private:
    fs::path folder_;
    int file_count_ = 0;
};

}  // namespace matprev
