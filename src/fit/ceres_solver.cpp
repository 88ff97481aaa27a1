#include "fit/ceres_solver.h"

#include <ceres/cost_function.h>
#include <ceres/internal/eigen.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/Cholesky>
#include <algorithm>

namespace matprev {
namespace {

/// Ceres wants r and J, but steps by J'J, J'r and r'r alone. So it gets the least that has those:
/// with J'J = L L', the Jacobian L', the residuals L^-1 J'r, and one more for the rest of the
/// length.
class Cost : public ceres::CostFunction {
public:
    explicit Cost(const LeastSquares& problem)
        : problem_(problem), size_(int(problem.start.size())) {
        set_num_residuals(size_ + 1);
        mutable_parameter_block_sizes()->push_back(size_);
    }

    bool Evaluate(const double* const* x, double* residuals, double** jacobians) const override {
        const std::optional<double> length = problem_.move_to({x[0], x[0] + size_});
        if (!length) return false;
        ceres::VectorRef r(residuals, size_ + 1);
        r.setZero();
        if (jacobians != nullptr || problem_.ignores_rest) {
            const NormalEquations equations = problem_.linearize();
            ceres::Matrix matrix(size_, size_);
            for (int i = 0; i < size_; ++i)
                matrix.row(i) = ceres::ConstVectorRef(equations.matrix[size_t(i)].data(), size_);
            Eigen::LLT<ceres::Matrix> factors(matrix);
            // Noise can leave the matrix a little short of positive.
            for (double ridge = 1e-3; factors.info() != Eigen::Success; ridge *= 4)
                factors.compute(matrix + ridge * ceres::Matrix::Identity(size_, size_));
            if (jacobians != nullptr) {
                ceres::MatrixRef jacobian(jacobians[0], size_ + 1, size_);
                jacobian.setZero();
                jacobian.topRows(size_) = factors.matrixU();
            }
            r.head(size_) =
                factors.matrixL().solve(ceres::ConstVectorRef(equations.gradient.data(), size_));
            if (r.norm() > *length) r *= *length / r.norm();
        }
        if (!problem_.ignores_rest)
            r[size_] = std::sqrt(std::max(*length * *length - r.squaredNorm(), 0.0));
        return true;
    }

private:
    const LeastSquares& problem_;
    int size_;
};

/// Ceres's own tolerance is relative to x, whose origin means nothing here.
class StopAtShortStep : public ceres::IterationCallback {
public:
    explicit StopAtShortStep(double length) : length_(length) {}

    ceres::CallbackReturnType operator()(const ceres::IterationSummary& step) override {
        // The norm is 0 until a step has been taken.
        const double length = step.step_norm > 0 ? step.step_norm : step.trust_region_radius;
        return length < length_ ? ceres::SOLVER_TERMINATE_SUCCESSFULLY : ceres::SOLVER_CONTINUE;
    }

private:
    double length_;
};

}  // namespace

void matprev_minimize(const LeastSquares& problem, double* solution) {
    Cost cost(problem);
    ceres::Problem::Options ownership;
    ownership.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    ceres::Problem bounded(ownership);
    std::ranges::copy(problem.start, solution);
    bounded.AddResidualBlock(&cost, nullptr, solution);
    for (size_t i = 0; i < problem.bounds.size(); ++i) {
        bounded.SetParameterLowerBound(solution, int(i), problem.bounds[i].low);
        bounded.SetParameterUpperBound(solution, int(i), problem.bounds[i].high);
    }

    StopAtShortStep stop(problem.shortest_step);
    ceres::Solver::Options options;
    options.trust_region_strategy_type = ceres::DOGLEG;
    options.linear_solver_type = ceres::DENSE_QR;
    // A round trust region. One that is scaled by the Jacobian lets a faint parameter leap.
    options.jacobi_scaling = false;
    options.min_lm_diagonal = options.max_lm_diagonal = 1;
    options.initial_trust_region_radius = options.max_trust_region_radius = problem.longest_step;
    // The search along a bound would take a Jacobian at each of its points.
    options.max_num_line_search_step_size_iterations = 0;
    options.function_tolerance = problem.least_gain;
    options.max_num_iterations = 40;
    options.logging_type = ceres::SILENT;
    options.callbacks = {&stop};
    ceres::Solver::Summary summary;
    ceres::Solve(options, &bounded, &summary);
}

}  // namespace matprev
