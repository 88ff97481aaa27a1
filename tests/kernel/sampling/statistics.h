#pragma once

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "base/transform.h"
#include "kernel/sampling/warps.h"

namespace matprev {

/// Independent uniform points, as a chi-square test assumes.
class RandomPoints {
public:
    explicit RandomPoints(unsigned seed = 7) : engine_(seed) {}

    Vec2 next() { return {number(), number()}; }

private:
    Float number() {
        std::array<float, lanes> values{};
        for (float& value : values) value = float(engine_() >> 8) * 0x1p-24f;
        return Float::load(values.data());
    }

    std::mt19937 engine_;
};

/// Cells of equal extent in polar angle from +Z and in azimuth.
struct SphereCells {
    static constexpr int rows = 16, columns = 16;

    static size_t index_of(const Float3& direction) {
        const double turns = std::atan2(direction.y, direction.x) / (2 * pi);
        const int row = int(std::acos(std::clamp(direction.z, -1.0f, 1.0f)) / pi * rows);
        return min(row, rows - 1) * columns +
               min(int((turns - floor(turns)) * columns), columns - 1);
    }

    /// The integral of `function` over each cell, by the midpoint rule.
    template <class Function>
    static std::vector<double> integrate(Function function) {
        constexpr int steps = 64;
        std::vector<double> sums(size_t{rows} * columns);
        for (int y = 0; y < rows * steps; ++y) {
            const float polar = (float(y) + 0.5f) * pi / (rows * steps);
            for (size_t x = 0; x < size_t{columns} * steps; x += lanes) {
                const Float turns =
                    (to_float(UInt::counting_from(x)) + 0.5f) / float(columns * steps);
                const Vec2 ring = on_circle(turns) * std::sin(polar);
                sums[size_t(y / steps) * columns + x / steps] +=
                    sum_of_lanes(function(Vec3(ring.x, ring.y, std::cos(polar)))) *
                    std::sin(polar) * 2 * pi * pi / (rows * columns * steps * steps);
            }
        }
        return sums;
    }
};

/// Pearson's test that `sample` draws directions with the density `pdf`. At five deviations, a
/// thousand such tests raise a false alarm less than once in a thousand runs. A zero vector
/// stands for a draw that gave no direction.
template <class Sample, class Pdf>
testing::AssertionResult follows_density(Sample sample, Pdf pdf) {
    constexpr size_t count = 200'000;
    const std::vector<double> probability = SphereCells::integrate(pdf);
    std::vector<double> observed(probability.size());
    RandomPoints random;
    for (size_t drawn = 0; drawn < count; drawn += lanes) {
        const auto xyz =
            std::bit_cast<std::array<std::array<float, lanes>, 3>>(sample(random.next()));
        for (size_t i = 0; i < lanes; ++i) {
            const Float3 direction(xyz[0][i], xyz[1][i], xyz[2][i]);
            if (direction != Float3()) ++observed[SphereCells::index_of(direction)];
        }
    }

    // Cells that expect few samples are pooled.
    double statistic = 0, freedom = 0, pooled_observed = 0, pooled_expected = 0;
    for (size_t i = 0; i < observed.size(); ++i) {
        const double expected = probability[i] * count;
        if (expected < 10) {
            pooled_observed += observed[i];
            pooled_expected += expected;
        } else {
            statistic += square(observed[i] - expected) / expected;
            ++freedom;
        }
    }
    statistic += square(pooled_observed - pooled_expected) / max(pooled_expected, 10.0);

    // Wilson and Hilferty 1931: the cube root of the statistic is nearly normal.
    const double variance = 2 / (9 * freedom);
    const double deviations = (std::cbrt(statistic / freedom) - 1 + variance) / sqrt(variance);
    if (deviations < 5) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "chi-square " << statistic << " on " << freedom << " degrees of freedom";
}

}  // namespace matprev
