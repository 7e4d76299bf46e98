#include "fitting/solver.h"

#include <ceres/tiny_solver.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <limits>

namespace repose::fitting {
namespace {

/// Shows Ceres the smallest least-squares problem with an objective's cost, gradient and Hessian: the Cholesky factor
/// is the Jacobian, and one more residual holds the rest of the cost. Ceres then never sees the thousands of points.
class SquareRootProblem {
 public:
  using Scalar = double;
  static constexpr int NUM_RESIDUALS = Eigen::Dynamic;   // NOLINT(readability-identifier-naming): Ceres's name
  static constexpr int NUM_PARAMETERS = Eigen::Dynamic;  // NOLINT(readability-identifier-naming): Ceres's name
  /// Keeps the last residual real when a step promises more than the whole cost.
  static constexpr double kHeadroom = 1e6;

  SquareRootProblem(Objective& objective, int size) : objective_(objective), size_(size) {}
  [[nodiscard]] int NumResiduals() const { return size_ + 1; }
  [[nodiscard]] int NumParameters() const { return size_; }

  bool operator()(const double* parameters, double* residualData, double* jacobianData) const {
    const auto point = Eigen::VectorXd::Map(parameters, size_);
    // Ceres tries a step, then asks for the Jacobian at the same place.
    if (lastPoint_.size() == 0 || lastPoint_ != point) {
      lastPoint_ = point;
      lastCost_ = point.allFinite() ? objective_.costAt(lastPoint_) : std::numeric_limits<double>::quiet_NaN();
    }
    auto residuals = Eigen::VectorXd::Map(residualData, size_ + 1);
    residuals.setZero();
    if (jacobianData != nullptr) {
      objective_.linearise(equations_);
      regularise(equations_.hessian);
      const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(equations_.hessian);
      auto jacobian = Eigen::MatrixXd::Map(jacobianData, size_ + 1, size_);
      jacobian.setZero();
      if (factor.info() == Eigen::Success) {
        jacobian.topRows(size_) = factor.matrixU();
        residuals.head(size_) = factor.matrixL().solve(equations_.gradient);
      }
    }
    residuals[size_] = std::sqrt(std::max(2 * (lastCost_ + kHeadroom) - residuals.squaredNorm(), 0.0));
    return true;
  }

 private:
  Objective& objective_;
  int size_;
  mutable Eigen::VectorXd lastPoint_;
  mutable double lastCost_ = 0;
  mutable NormalEquations equations_;
};

}  // namespace

double minimise(Objective& objective, Eigen::VectorXd& point, const SolveOptions& options) {
  ceres::TinySolver<SquareRootProblem, Eigen::LLT<Eigen::MatrixXd>> solver;
  solver.options.max_num_iterations = options.steps + 1;
  solver.options.function_tolerance = 2 * options.leastGain;
  solver.options.initial_trust_region_radius = 200;
  const SquareRootProblem problem(objective, static_cast<int>(point.size()));
  return solver.Solve(problem, &point).final_cost - SquareRootProblem::kHeadroom;
}

}  // namespace repose::fitting
