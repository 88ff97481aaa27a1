#pragma once

#include <vector>

#include "base/files.h"

namespace matprev {

struct ApproveJob {
    fs::path report;
    std::string only = "*";  ///< A glob over the names of cases.
    fs::path references;     ///< Empty for the folder that was tested against.
};

/// Copies the report's new and changed renders into the references, and returns their paths.
/// Everything is verified and written out in full before the first reference is replaced.
std::vector<fs::path> approve(const ApproveJob& job);

}  // namespace matprev
