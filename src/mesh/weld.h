#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/vector.h"

namespace matprev {

/// For each of `count` items, the index of the first whose `key(index)`, an array of floats, is the
/// same.
template <class Key>
std::vector<uint32_t> weld(size_t count, Key key) {
    constexpr uint32_t vacant = UINT32_MAX;
    std::vector<uint32_t> firsts(count), table(std::bit_ceil(2 * count), vacant);
    for (size_t i = 0; i < count; ++i) {
        const auto numbers = key(i);
        uint64_t hash = 0;
        for (const float number : numbers) {
            // Adding 0 turns -0 into 0.
            hash = (hash ^ std::bit_cast<uint32_t>(number + 0.0f)) * 0x9e3779b97f4a7c15;
            hash ^= hash >> 32;
        }
        size_t at = hash & (table.size() - 1);
        while (table[at] != vacant && key(table[at]) != numbers) at = (at + 1) & (table.size() - 1);
        if (table[at] == vacant) table[at] = uint32_t(i);
        firsts[i] = table[at];
    }
    return firsts;
}

inline std::array<float, 3> weld_key(const Float3& p) { return {p.x, p.y, p.z}; }

}  // namespace matprev
