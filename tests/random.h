#pragma once

#include <cstdlib>
#include <random>
#include <vector>

namespace matprev {

/// Choices that are the same with every standard library, so that a seed names one case.
class Random {
public:
    explicit Random(uint32_t seed) : engine_(seed) {}

    size_t below(size_t count) { return engine_() % count; }
    bool one_in(size_t count) { return below(count) == 0; }
    double between(double low, double high) {
        return low + (high - low) * double(engine_()) * 0x1p-32;
    }

    template <class Items>
    auto pick(const Items& items) {
        return std::data(items)[below(std::size(items))];
    }
    template <class Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }

private:
    std::mt19937 engine_;
};

/// How many seeds a test tries. MATPREV_TEST_EFFORT multiplies the count, for a longer search.
inline uint32_t seed_count(uint32_t usual) {
    const char* effort = std::getenv("MATPREV_TEST_EFFORT");
    return usual * uint32_t(effort != nullptr ? std::strtoul(effort, nullptr, 10) : 1);
}

}  // namespace matprev
