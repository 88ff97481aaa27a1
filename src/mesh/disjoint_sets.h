#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace matprev {

/// Union-find over the numbers below a count. A set is known by its lowest.
class DisjointSets {
public:
    void reset(size_t count) {
        parents_.resize(count);
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    uint32_t find(uint32_t item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    void join(uint32_t first, uint32_t second) {
        const uint32_t a = find(first), b = find(second);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace matprev
