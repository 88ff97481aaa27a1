#pragma once

#include <cstdint>
#include <string>

#include "base/diagnostics.h"

namespace matprev {

/// How one item stands. One that is not meant for objects, such as a sky, is set aside.
struct ItemOutcome {
    enum class State : uint8_t { unfinished, finished, failed, set_aside };

    State state = State::unfinished;
    std::string problem;  ///< Why it is not finished.
    Warnings warnings;    ///< Of an item that was finished at the start.
    int frames = 0;
    double frame_cost = 0;  ///< Pixels times samples, if it was unfinished at the start.

    /// These count only the frames of this shard.
    int owned = 0, rendered = 0, skipped = 0;

    int missing() const { return owned - rendered - skipped; }
};

}  // namespace matprev
