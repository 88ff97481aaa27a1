#pragma once

#include <cstdio>
#include <functional>
#include <memory>

#include "base/files.h"

namespace matprev {

/// Creates the output folder, and within it the one for the lock, the list of sheets and Slurm's
/// logs, which it returns. Refuses an output whose index.html is not from a batch.
fs::path claim_output(const fs::path& folder);

/// Shows, for as long as it lives, that a batch is at work in an output folder.
class Presence {
public:
    /// Calls `when_alone` if no other batch is there, and keeps others out meanwhile.
    Presence(const fs::path& state_folder, const std::function<void()>& when_alone);

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_;
};

}  // namespace matprev
