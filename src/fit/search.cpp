#include "fit/search.h"

#include <cstdlib>
#include <numeric>

#include "base/lists.h"
#include "fit/ceres_solver.h"

namespace matprev {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  ///< By columns.

// Lengths are on the unknowns' working scales, and differences in levels of 255.
constexpr double jacobian_reach = 0.08;  ///< A Jacobian serves this far from where it was taken.
constexpr double negligible = 0.1;
constexpr double widest_range = 3;  ///< That is searched from end to end.

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double distance(const Vector& a, const Vector& b) {
    return sqrt(max(dot(a, a) + dot(b, b) - 2 * dot(a, b), 0.0));
}

/// Nothing if the scene does not take the values.
std::optional<Vector> try_residuals(Comparison& comparison, const Guess& guess, Effort effort) {
    try {
        return comparison.residuals(guess, effort);
    } catch (const Error&) {
        return {};
    }
}

/// The slope of the residuals along number `i`, where they are `here`. The step is long, since a
/// path may jump to another lobe over a short one too.
Vector column_at(Comparison& comparison, const Guess& guess, Effort effort, const Vector& here,
                 size_t i, bool is_central) {
    constexpr double step = 0.05;
    const double x = guess.point()[i];
    const Range bounds = guess.bounds()[i];
    const auto moved = [&](double to) {
        Vector point = guess.point();
        point[i] = to;
        return guess.at(point);
    };
    const double high = min(x + step, bounds.high), low = max(x - step, bounds.low);
    std::optional<Vector> above, below;
    if (high - x > (is_central ? 0 : step / 2))
        above = try_residuals(comparison, moved(high), effort);
    if (low < x && above && is_central) below = try_residuals(comparison, moved(low), effort);
    // If neither side is allowed, the user hears why.
    if (low < x && !above) below = comparison.residuals(moved(low), effort);
    const double span = max((above ? high : x) - (below ? low : x), 1e-9);
    Vector column = above.value_or(here);
    std::ranges::transform(column, below ? *below : here, column.begin(),
                           [&](double a, double b) { return (a - b) / span; });
    return column;
}

Matrix columns_at(Comparison& comparison, const Guess& guess, Effort effort) {
    const Vector here = comparison.residuals(guess, effort);
    Matrix columns;
    for (const Unknown& unknown : guess.unknowns) {
        // A picture is nearly linear in a colour, so one side will do.
        const size_t count = unknown.values.size();
        for (size_t part = 0; part < count; ++part)
            columns.push_back(
                column_at(comparison, guess, effort, here, columns.size(), count == 1));
    }
    return columns;
}

enum class Phase : uint8_t { search, refine };

/// Two estimates with different seeds. In the product of one with itself, noise would pass for
/// sensitivity: steps would fall short, and any parameter would seem to show.
class Jacobian {
public:
    Jacobian(Comparison& comparison, const Guess& guess, int samples)
        : taken_at(guess.point()),
          a_(columns_at(comparison, guess, {samples, 1})),
          b_(columns_at(comparison, guess, {samples, 2})) {}

    /// J'J, with a share of what the noise of one estimate would add.
    Matrix products(double noise_share) const {
        Matrix all(a_.size(), Vector(a_.size()));
        for (size_t i = 0; i < all.size(); ++i) {
            for (size_t j = 0; j <= i; ++j) {
                const double crossed = dot(a_[i], b_[j]) + dot(a_[j], b_[i]);
                const double own = dot(a_[i], a_[j]) + dot(b_[i], b_[j]);
                all[i][j] = all[j][i] = std::lerp(crossed, own, noise_share) / 2;
            }
        }
        return all;
    }

    /// J'r. Noise seldom strikes one pixel in both estimates, so refining counts only what they
    /// agree on. A search has too few samples for them to agree.
    double slope(size_t i, const Vector& residuals, Phase phase) const {
        double sum = 0;
        for (size_t row = 0; row < residuals.size(); ++row) {
            const double a = a_[i][row], b = b_[i][row];
            const double agreed = std::clamp(0.0, min(a, b), max(a, b));
            sum += (phase == Phase::refine ? agreed : (a + b) / 2) * residuals[row];
        }
        return sum;
    }

    Vector taken_at;

private:
    Matrix a_, b_;
};

struct Scored {
    Guess guess;
    double error = 0;
};

/// One run of the optimiser.
class Descent {
public:
    Descent(Comparison& comparison, Guess start, Phase phase)
        : comparison_(comparison),
          phase_(phase),
          x_(start.point()),
          residuals_(comparison.residuals(start, comparison.effort)),
          best_{std::move(start), sqrt(dot(residuals_, residuals_))} {}

    Scored run() {
        if (x_.empty() || best_.error < negligible) return best_;
        static const auto minimize = [] {
            // OpenBLAS would start a thread for each core as it loads, and is never called.
            setenv("OPENBLAS_NUM_THREADS", "1", 1);
            return reinterpret_cast<decltype(&matprev_minimize)>(
                load_module("ceres_solver", "matprev_minimize"));
        }();
        const bool refines = phase_ == Phase::refine;
        Vector solution(x_.size());
        minimize({.start = x_,
                  .bounds = best_.guess.bounds(),
                  .move_to = std::bind_front(&Descent::move_to, this),
                  .linearize = std::bind_front(&Descent::linearize, this),
                  .longest_step = refines ? 0.1 : 0.5,
                  .shortest_step = refines ? 0.005 : 0.02,
                  .least_gain = 0.02,
                  .ignores_rest = refines},
                 solution.data());
        // Noise may favour a point on the way, but only slightly.
        constexpr double noise_margin = 1.05;
        const std::optional<double> error = refines ? move_to(solution) : std::nullopt;
        if (error && *error < noise_margin * best_.error)
            best_ = {best_.guess.at(solution), *error};
        return best_;
    }

    /// Near the best guess.
    const Jacobian& jacobian() { return jacobian_near(best_.guess.point()); }

private:
    std::optional<double> move_to(const Vector& x) {
        if (x != x_) {
            const Guess guess = best_.guess.at(x);
            std::optional<Vector> residuals = try_residuals(comparison_, guess, comparison_.effort);
            if (!residuals) return {};
            x_ = x;
            residuals_ = std::move(*residuals);
            if (const double error = sqrt(dot(residuals_, residuals_)); error < best_.error)
                best_ = {guess, error};
        }
        return sqrt(dot(residuals_, residuals_));
    }

    const Jacobian& jacobian_near(const Vector& x) {
        if (jacobian_ && distance(x, jacobian_->taken_at) < jacobian_reach) return *jacobian_;
        // It needs fewer samples than the residuals, as it sets only the way to their minimum.
        const int parts = phase_ == Phase::refine ? 12 : 2;
        return jacobian_.emplace(comparison_, best_.guess.at(x),
                                 (comparison_.effort.samples + parts - 1) / parts);
    }

    NormalEquations linearize() {
        // These keep what hardly shows from drifting with the noise.
        constexpr double noise_kept = 0.05, damping = 0.1;
        const Jacobian& jacobian = jacobian_near(x_);
        const std::vector<Range> bounds = best_.guess.bounds();
        NormalEquations equations{jacobian.products(noise_kept), Vector(x_.size())};
        for (size_t i = 0; i < x_.size(); ++i) {
            const double slope = jacobian.slope(i, residuals_, phase_);
            // Ceres cuts steps off at the bounds. The others must not count on a part that is cut.
            if (slope > 0 ? x_[i] <= bounds[i].low : x_[i] >= bounds[i].high) {
                for (size_t j = 0; j < x_.size(); ++j)
                    equations.matrix[i][j] = equations.matrix[j][i] = 0;
            } else {
                equations.gradient[i] = slope;
            }
            equations.matrix[i][i] += damping;
        }
        return equations;
    }

    Comparison& comparison_;
    Phase phase_;
    Vector x_, residuals_;
    Scored best_;
    std::optional<Jacobian> jacobian_;
};

Scored descend(Comparison& comparison, const Guess& start) {
    return Descent(comparison, start, Phase::search).run();
}

/// Mid grey, and the middle of each range that has one.
Guess neutral(const Guess& guess) {
    Vector x = guess.point();
    const std::vector<Range> bounds = guess.bounds();
    for (size_t i = 0; i < x.size(); ++i) {
        const auto [low, high] = bounds[i];
        if (high - low < widest_range) x[i] = low == 0 ? min(high / 2, 0.5) : (low + high) / 2;
    }
    return guess.at(x);
}

/// A highlight that is far too tight or too wide has no slope to follow. So each number is tried
/// across its range.
Scored scan(Comparison& comparison, Scored best) {
    constexpr int stops = 5;
    const std::vector<Range> bounds = best.guess.bounds();
    size_t i = 0;
    for (const Unknown& unknown : std::vector(best.guess.unknowns)) {
        const auto [low, high] = bounds[i];
        for (int stop = 0; stop < stops && unknown.values.size() == 1 && high - low < widest_range;
             ++stop) {
            Vector x = best.guess.point();
            x[i] = low + (high - low) * (stop + 0.5) / stops;
            const Guess guess = best.guess.at(x);
            const std::optional<Vector> residuals =
                try_residuals(comparison, guess, comparison.effort);
            if (const double error = residuals ? sqrt(dot(*residuals, *residuals)) : best.error;
                error < best.error)
                best = {guess, error};
        }
        i += unknown.values.size();
    }
    return best;
}

/// Takes from the products of the columns all that column `k` explains.
void eliminate(Matrix& products, size_t k) {
    const Vector pivot = products[k];
    for (size_t i = 0; i < pivot.size(); ++i) {
        for (size_t j = 0; j < pivot.size(); ++j) products[i][j] -= pivot[i] * pivot[j] / pivot[k];
    }
}

std::vector<Undetermined> find_undetermined(const Guess& guess, const Matrix& whole) {
    // A number is determined if a unit of it changes the picture by a level, and if the others
    // together cannot imitate all but a tenth of that change.
    constexpr double least_change = 1, least_own_share = 0.1;
    Words paths;
    for (const Unknown& unknown : guess.unknowns)
        paths.insert(paths.end(), unknown.values.size(), unknown.path);
    const auto is_distinct = [&](const Matrix& rest, size_t i) {
        return rest[i][i] > max(square(least_change), square(least_own_share) * whole[i][i]);
    };

    std::vector<Undetermined> found;
    for (size_t i = 0; i < paths.size(); ++i) {
        Matrix rest = whole;
        Words partners;
        for (size_t k = 0; k < paths.size() && is_distinct(rest, i); ++k) {
            if (k == i || !is_distinct(rest, k)) continue;
            const double before = rest[i][i];
            eliminate(rest, k);
            if (rest[i][i] < 0.8 * before && paths[k] != paths[i] && !contains(partners, paths[k]))
                partners.push_back(paths[k]);
        }
        if (!is_distinct(rest, i) && (found.empty() || found.back().path != paths[i]))
            found.push_back({paths[i], partners});
    }
    return found;
}

}  // namespace

Guess search(Comparison& comparison, const Guess& start, std::span<const Vary> variations,
             const OnProgress& on_progress) {
    constexpr double clearly_off = 3, needed_gain = 0.95;
    Scored best = descend(comparison, start);
    const auto attempt = [&](const Guess& guess, double gain) {
        Scored trial = descend(comparison, guess);
        if (trial.error < gain * best.error - (gain < 1 ? negligible : 0)) best = std::move(trial);
    };
    if (best.error > clearly_off) attempt(neutral(start), needed_gain);
    if (best.error >= negligible) {
        if (const Scored other = scan(comparison, best); other.error < needed_gain * best.error)
            attempt(other.guess, 1);
    }
    for (size_t i = 0; i < variations.size() && best.error >= negligible; ++i) {
        on_progress(double(i + 1) / double(variations.size() + 1));
        const std::optional<Guess> varied = variations[i](best.guess);
        if (!varied) continue;
        // A further number always helps a little, so it must earn its place.
        const auto added = double(varied->point().size() - best.guess.point().size());
        attempt(*varied, std::pow(needed_gain, added));
    }
    return best.guess;
}

Refined refine(Comparison& comparison, const Guess& guess) {
    Descent descent(comparison, guess, Phase::refine);
    const Guess best = descent.run().guess;
    return {best, find_undetermined(best, descent.jacobian().products(0))};
}

}  // namespace matprev
