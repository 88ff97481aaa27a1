#pragma once

#include <array>

#include "kernel/simd/math.h"

// FLIP's filters. Each is a product of two of these, or a sum of two such products.
namespace matprev {

/// A 0.7 m wide 4K monitor, seen from 0.7 m.
inline constexpr double pixels_per_degree = 3840 * std::numbers::pi / 180;

template <int Radius>
struct Filter {
    std::array<float, 2 * Radius + 1> taps{};

    /// Positive taps are scaled to add up to 1, and negative ones to -1.
    template <class Shape>
    explicit Filter(Shape shape) {
        double positive = 0, negative = 0;
        for (int x = -Radius; x <= Radius; ++x) (shape(x) > 0 ? positive : negative) += shape(x);
        for (int x = -Radius; x <= Radius; ++x) {
            taps[x + Radius] = float(shape(x) / (shape(x) < 0 ? -negative : positive));
        }
    }

    /// `at(offset)` gives the values around the centre. Two sums keep both multipliers busy.
    template <class At>
    Float apply(At at) const {
        Float left = at(0) * taps[Radius], right;
#pragma GCC unroll 16
        for (int offset = 1; offset <= Radius; ++offset) {
            left += at(-offset) * taps[Radius - offset];
            right += at(offset) * taps[Radius + offset];
        }
        return left + right;
    }
};

/// The spatial form of a contrast sensitivity term exp(-b f^2).
struct Sensitivity {
    double b;

    double operator()(int x) const {
        return std::exp(-square(std::numbers::pi * x / pixels_per_degree) / b);
    }
};

struct FlipFilters {
    static constexpr int radius = 10;

    // The two narrow ones are below 1e-7 past their radius.
    Filter<5> luminance{Sensitivity{0.0047}};
    Filter<6> red_green{Sensitivity{0.0053}};
    Filter<radius> blue_yellow_wide{Sensitivity{0.04}}, blue_yellow_narrow{Sensitivity{0.025}};
    float narrow_share = float(volume(13.5, 0.025) / (volume(13.5, 0.025) + volume(34.1, 0.04)));

    // A Gaussian and its two derivatives find edges and points.
    Filter<9> blur{gaussian};
    Filter<9> slope{[](int x) { return x * gaussian(x); }};
    Filter<9> curvature{[](int x) { return (square(x / deviation) - 1) * gaussian(x); }};

private:
    static constexpr double deviation = 0.5 * 0.082 * pixels_per_degree;

    static double gaussian(int x) { return std::exp(-0.5 * square(x / deviation)); }

    static double volume(double a, double b) {
        double sum = 0;
        for (int x = -radius; x <= radius; ++x) sum += Sensitivity{b}(x);
        return a * sqrt(std::numbers::pi / b) * square(sum);
    }
};

}  // namespace matprev
