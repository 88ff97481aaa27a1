#pragma once

#include <cstdint>
#include <string>

namespace matprev {

inline constexpr int max_shards = 100000;

/// One of `count` shares of a batch, whose sizes differ by one frame at most.
struct Shard {
    int number = 1, count = 1;

    /// `position` counts from 0 through the `total` frames of the whole batch.
    bool owns(int64_t position, int64_t total) const;
};

/// Reads "3/50".
Shard parse_shard(const std::string& text);

}  // namespace matprev
