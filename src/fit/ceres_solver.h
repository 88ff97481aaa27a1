#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "contract/model_info.h"

// The interface of the module ceres_solver.so.
namespace matprev {

/// J'J and J'r, for residuals r with the Jacobian J.
struct NormalEquations {
    std::vector<std::vector<double>> matrix;
    std::vector<double> gradient;
};

struct LeastSquares {
    std::vector<double> start;  ///< All have about the same scale.
    std::vector<Range> bounds;
    /// Moves to a point, and gives the length of r there, or nothing if it is not allowed.
    std::function<std::optional<double>(const std::vector<double>&)> move_to;
    std::function<NormalEquations()> linearize;  ///< At the last point.
    double longest_step = 0, shortest_step = 0;
    double least_gain = 0;  ///< As a share of what is minimised.
    /// Minimises only the part of r that J explains. Near the solution, the rest is noise that
    /// would decide which steps are taken.
    bool ignores_rest = false;
};

extern "C" [[gnu::visibility("default")]] void matprev_minimize(const LeastSquares& problem,
                                                                double* solution);

}  // namespace matprev
