#pragma once

#include "inputs/search.h"
#include "regression/results.h"
#include "regression/verdict.h"

namespace matprev {

/// Sets a frame's outcome from a comparison.
void record(const Verdict& verdict, FrameResult& frame);

/// A report on disk: index.html, the images that it shows and, for a test, report.json.
class ReportFolder {
public:
    /// Clears an earlier report away, but refuses to replace files that are not a report's, or to
    /// surround any of `inputs`.
    ReportFolder(fs::path folder, std::span<const fs::path> inputs);

    /// The path within the report of a new file.
    std::string add_file(std::string_view role, std::string_view extension);
    /// `shown` has display values from 0 to 1, with straight alpha.
    std::string add_picture(std::string_view role, const Image& shown);
    std::string add_heat_map(const Verdict& verdict, const Image& test);

    /// Returns the page's path.
    fs::path write_page(std::string_view html) const;
    void finish(const Results& results, const fs::path& references = {}) const;

private:
    fs::path folder_;
    int file_count_ = 0;
};

}  // namespace matprev
