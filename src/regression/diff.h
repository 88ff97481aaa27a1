#pragma once

#include "regression/metrics.h"
#include "regression/report_folder.h"

namespace matprev {

struct DiffJob {
    /// Two images, two folders, or two names with #### for the frame.
    fs::path reference, test;
    Criteria criteria;
    fs::path mask, heat_map, report;  ///< Each may be empty.
};

/// An unreadable image is thrown if it was named alone, and otherwise is one errored case.
Results diff(const KernelApi& kernel, const DiffJob& job);

}  // namespace matprev
