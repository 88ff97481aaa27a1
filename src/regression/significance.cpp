#include "regression/significance.h"

#include <fmt/format.h>

#include <array>

namespace matprev {
namespace {

/// Differences this small are rounding, which varies between processors and compilers.
constexpr double relative_floor = 1e-3, absolute_floor = 1e-5;

constexpr std::array<std::string_view, 4> channel_names{"red", "green", "blue", "alpha"};

/// Sums over one channel of a region.
struct Sums {
    double reference = 0, test = 0, pixels = 0;
    double variance = 0, squared_variances = 0;

    /// Neighbours tend to err in opposite directions, so a summed variance is on the high side.
    void add(const Sums& other) {
        *this = {reference + other.reference, test + other.test, pixels + other.pixels,
                 variance + other.variance, squared_variances + other.squared_variances};
    }

    /// The difference, over the one that noise exceeds with the probability exp(`log_probability`).
    double excess(double log_probability) const {
        // Satterthwaite's degrees of freedom n, and Student's P(|T| > t) <= (1 + t^2 / n)^(-n / 2).
        const double freedom = (Estimate::passes - 1) *
                               (squared_variances > 0 ? square(variance) / squared_variances : 1);
        const double noise = sqrt(variance * freedom * std::expm1(-2 * log_probability / freedom));
        return abs(test - reference) /
               (noise + relative_floor * abs(reference) + absolute_floor * pixels);
    }
};

/// The squares of one size, for one channel.
struct Level {
    int shift = 0;  ///< log2 of the side.
    int columns = 0, rows = 0;
    std::vector<Sums> squares;

    size_t index_of_pixel(int x, int y) const {
        return size_t(y >> shift) * size_t(columns) + size_t(x >> shift);
    }

    Level coarser() const {
        Level next{shift + 1, (columns + 1) / 2, (rows + 1) / 2, {}};
        next.squares.resize(size_t(next.columns) * size_t(next.rows));
        for (int i = 0; i < columns * rows; ++i) {
            next.squares[next.index_of_pixel(i % columns << shift, i / columns << shift)].add(
                squares[i]);
        }
        return next;
    }
};

Level pixels_of(const Estimate& reference, const Estimate& test, size_t channel) {
    Level level{0, test.mean.width, test.mean.height, std::vector<Sums>(test.mean.pixels.size())};
    for (size_t i = 0; i < level.squares.size(); ++i) {
        const auto of = [&](const Image& image) {
            return double(image.pixels[i].channel(channel));
        };
        const double before = square(of(reference.error)), after = square(of(test.error));
        level.squares[i] = {of(reference.mean), of(test.mean), 1, before + after,
                            square(before) + square(after)};
    }
    return level;
}

std::string describe(const Level& level, size_t index, size_t channel) {
    const Sums& sums = level.squares[index];
    const int x = int(index) % level.columns << level.shift,
              y = int(index) / level.columns << level.shift;
    std::string where =
        fmt::format("in the {0}x{0} pixels from ({1}, {2})", 1 << level.shift, x, y);
    if (level.shift == 0) where = fmt::format("at ({}, {})", x, y);
    if (level.squares.size() == 1) where = "over the whole image";
    return fmt::format("{} went from {:.4g} to {:.4g} {}", channel_names[channel],
                       sums.reference / sums.pixels, sums.test / sums.pixels, where);
}

/// Smaller failed squares are hotter, since they say more about where the change is.
void add_heat(const Level& level, const std::vector<double>& excess, int width,
              std::vector<float>& heat) {
    for (size_t i = 0; i < heat.size(); ++i) {
        const double here = excess[level.index_of_pixel(int(i) % width, int(i) / width)];
        heat[i] = max(heat[i], float(here > 1 ? pow(0.6, level.shift) : 0));
    }
}

}  // namespace

Verdict compare_estimates(const Estimate& reference, const Estimate& test,
                          double false_alarm_rate) {
    if (auto fault = rule_out(reference.mean, test.mean)) return *fault;
    if (auto fault = rule_out(reference.error, test.error)) return *fault;

    // Bonferroni's correction. There are at most twice as many squares as pixels.
    const auto tests = double(2 * test.mean.pixels.size() * channel_names.size());
    const double log_probability = std::log(false_alarm_rate / tests);

    double worst = 0;
    std::string worst_place;
    std::vector<float> heat(test.mean.pixels.size());
    for (size_t channel = 0; channel < channel_names.size(); ++channel) {
        for (Level level = pixels_of(reference, test, channel);; level = level.coarser()) {
            std::vector<double> excess(level.squares.size());
            std::ranges::transform(level.squares, excess.begin(),
                                   [&](const Sums& sums) { return sums.excess(log_probability); });
            const auto highest = std::ranges::max_element(excess);
            if (*highest > 1) add_heat(level, excess, test.mean.width, heat);
            if (*highest > worst) {
                worst = *highest;
                worst_place = describe(level, size_t(highest - excess.begin()), channel);
            }
            if (level.squares.size() == 1) break;
        }
    }
    const std::string message =
        worst <= 1 ? fmt::format("within noise ({:.2f} of the limit)", worst)
                   : fmt::format("{}, {:.1f} times what noise explains", worst_place, worst);
    return {worst <= 1, message, worst, {{"excess", worst}}, std::move(heat)};
}

}  // namespace matprev
