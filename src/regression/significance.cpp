#include "regression/significance.h"

#include <fmt/format.h>

#include <array>
#include <numbers>

namespace matprev {
namespace {

/// Differences this small are rounding, which varies between processors and compilers.
constexpr double relative_floor = 1e-3, absolute_floor = 1e-5;
/// Renderers that cut noise in different ways have biases that differ by less than this.
constexpr double bias_floor = 5e-3;
/// A tenth of the smallest change of colour that must fail.
constexpr double paired_limit = 2e-3;
constexpr int paired_shift = 3;

constexpr std::array<std::string_view, 4> channel_names{"red", "green", "blue", "alpha"};

/// Sums over one channel of a square.
struct Sums {
    double reference = 0, test = 0, pixels = 0;
    double variance = 0, squared_variances = 0;
    double distance = 0;  ///< Of |test - reference|.
    /// Of each pixel's r = (test - reference) / (test + reference), and of r^2.
    double contrast = 0, squared_contrast = 0;

    /// Neighbours tend to err in opposite directions, so a summed variance is on the high side.
    void add(const Sums& other) {
        reference += other.reference;
        test += other.test;
        pixels += other.pixels;
        variance += other.variance;
        squared_variances += other.squared_variances;
        distance += other.distance;
        contrast += other.contrast;
        squared_contrast += other.squared_contrast;
    }

    /// Welch's t-test: the difference, over the one that noise exceeds with the probability
    /// exp(`log_probability`).
    double welch_excess(double log_probability) const {
        // Satterthwaite's degrees of freedom n, and Student's P(|T| > t) <= (1 + t^2 / n)^(-n / 2).
        const double freedom = (Estimate::passes - 1) *
                               (squared_variances > 0 ? square(variance) / squared_variances : 1);
        const double noise = sqrt(variance * freedom * std::expm1(-2 * log_probability / freedom));
        return abs(test - reference) /
               (noise + relative_floor * abs(reference) + absolute_floor * pixels);
    }

    /// The same for a test that measures the noise in the differences themselves, and so gains
    /// power as far as the renders share their random numbers. For independent, symmetric r,
    /// P(|sum r| > t sqrt(sum r^2)) <= 2 exp(-t^2 / 2) (Hoeffding's inequality).
    double paired_excess(double log_probability) const {
        const double noise = sqrt(2 * (std::numbers::ln2 - log_probability) * squared_contrast);
        // If one render is noisier, r is skewed: to second order, |E[r]| <= E[r^2].
        return abs(contrast) / (noise + squared_contrast + bias_floor / 2 * pixels);
    }

    double relative_distance() const {
        return distance / (abs(reference) + absolute_floor / paired_limit * pixels);
    }
};

/// The squares of one size, for one channel.
struct Level {
    size_t channel = 0;
    int shift = 0;  ///< log2 of the side.
    int columns = 0, rows = 0;
    std::vector<Sums> squares;

    size_t index_of_pixel(int x, int y) const {
        return size_t(y >> shift) * size_t(columns) + size_t(x >> shift);
    }

    Level coarser() const {
        Level next{channel, shift + 1, (columns + 1) / 2, (rows + 1) / 2, {}};
        next.squares.resize(size_t(next.columns) * size_t(next.rows));
        for (int i = 0; i < columns * rows; ++i) {
            next.squares[next.index_of_pixel(i % columns << shift, i / columns << shift)].add(
                squares[i]);
        }
        return next;
    }

    std::string place_of(size_t index) const {
        if (squares.size() == 1) return "over the whole image";
        const int x = int(index) % columns << shift, y = int(index) / columns << shift;
        return shift == 0 ? fmt::format("at ({}, {})", x, y)
                          : fmt::format("in the {0}x{0} pixels from ({1}, {2})", 1 << shift, x, y);
    }
};

Level pixels_of(const Image& reference, const Image& test, size_t channel) {
    Level level{channel, 0, test.width, test.height, std::vector<Sums>(test.pixels.size())};
    for (size_t i = 0; i < level.squares.size(); ++i) {
        const double before = reference.pixels[i].channel(channel);
        const double after = test.pixels[i].channel(channel);
        const double contrast =
            (after - before) / (abs(after) + abs(before) + absolute_floor / relative_floor);
        level.squares[i] = {.reference = before,
                            .test = after,
                            .pixels = 1,
                            .distance = abs(after - before),
                            .contrast = contrast,
                            .squared_contrast = square(contrast)};
    }
    return level;
}

Level pixels_of(const Estimate& reference, const Estimate& test, size_t channel) {
    Level level = pixels_of(reference.mean, test.mean, channel);
    for (size_t i = 0; i < level.squares.size(); ++i) {
        const auto before = square<double>(reference.error.pixels[i].channel(channel));
        const auto after = square<double>(test.error.pixels[i].channel(channel));
        level.squares[i].variance = before + after;
        level.squares[i].squared_variances = square(before) + square(after);
    }
    return level;
}

std::string describe_shift(const Level& level, size_t index) {
    const Sums& sums = level.squares[index];
    return fmt::format("{} went from {:.4g} to {:.4g} {}", channel_names[level.channel],
                       sums.reference / sums.pixels, sums.test / sums.pixels,
                       level.place_of(index));
}

/// Smaller failed squares are hotter, since they say more about where the change is. Within one,
/// pixels that differ less than most are cooler.
void add_heat(const Level& pixels, const Level& level, const std::vector<double>& excess,
              std::vector<float>& heat) {
    const double hottest = pow(0.6, level.shift);
    for (size_t i = 0; i < heat.size(); ++i) {
        const size_t index = level.index_of_pixel(int(i) % pixels.columns, int(i) / pixels.columns);
        if (excess[index] <= 1) continue;
        const Sums& sums = level.squares[index];
        const double share =
            pixels.squares[i].squared_contrast * sums.pixels / sums.squared_contrast;
        heat[i] = max(heat[i], float(hottest * sqrt(min(share, 1.0))));
    }
}

}  // namespace

Verdict compare_estimates(const Estimate& reference, const Estimate& test,
                          double false_alarm_rate) {
    if (auto fault = rule_out(reference.mean, test.mean)) return *fault;
    if (auto fault = rule_out(reference.error, test.error)) return *fault;

    // Bonferroni's correction. There are about 4/3 as many squares as pixels, and the paired test
    // needs more than t^2 pixels to fail, which few squares have.
    const auto tests = double(2 * test.mean.pixels.size() * channel_names.size());
    const double log_probability = std::log(false_alarm_rate / tests);

    double worst = 0;
    std::string worst_place;
    std::vector<float> heat(test.mean.pixels.size());
    for (size_t channel = 0; channel < channel_names.size(); ++channel) {
        const Level pixels = pixels_of(reference, test, channel);
        for (Level level = pixels;; level = level.coarser()) {
            std::vector<double> excess(level.squares.size());
            std::ranges::transform(level.squares, excess.begin(), [&](const Sums& sums) {
                return max(sums.welch_excess(log_probability), sums.paired_excess(log_probability));
            });
            const auto highest = std::ranges::max_element(excess);
            if (*highest > 1) add_heat(pixels, level, excess, heat);
            if (*highest > worst) {
                worst = *highest;
                worst_place = describe_shift(level, size_t(highest - excess.begin()));
            }
            if (level.squares.size() == 1) break;
        }
    }
    const std::string message =
        worst <= 1 ? fmt::format("within noise ({:.2f} of the limit)", worst)
                   : fmt::format("{}, {:.1f} times what noise explains", worst_place, worst);
    return {worst <= 1, message, worst, {{"excess", worst}}, std::move(heat)};
}

Verdict compare_paired(const Image& reference, const Image& test) {
    if (auto fault = rule_out(reference, test)) return *fault;

    double worst = -1;
    std::string message;
    std::vector<float> heat(test.pixels.size());
    for (size_t channel = 0; channel < channel_names.size(); ++channel) {
        Level level = pixels_of(reference, test, channel);
        for (size_t i = 0; i < heat.size(); ++i)
            heat[i] = max(heat[i], float(abs(level.squares[i].contrast)));
        while (level.shift < paired_shift) level = level.coarser();
        const auto highest = std::ranges::max_element(level.squares, {}, &Sums::relative_distance);
        if (highest->relative_distance() <= worst) continue;
        worst = highest->relative_distance();
        message = fmt::format("{} differs by {:.3g}% {}", channel_names[channel], 100 * worst,
                              level.place_of(size_t(highest - level.squares.begin())));
    }
    return {worst <= paired_limit,
            message,
            worst / paired_limit,
            {{"paired_percent", 100 * worst}},
            std::move(heat)};
}

}  // namespace matprev
