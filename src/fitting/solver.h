#pragma once

#include "fitting/normal_equations.h"

namespace repose::fitting {

/// A cost to minimise.
class Objective {
 public:
  virtual ~Objective() = default;
  virtual double costAt(const Eigen::VectorXd& point) = 0;
  /// At the point of the last costAt().
  virtual void linearise(NormalEquations& out) = 0;
};

struct SolveOptions {
  int steps = 10;
  double leastGain = 0.1;  ///< A step that changes the cost by less ends the solve.
};

/// Moves `point` downhill with Ceres's Levenberg-Marquardt, and returns its cost.
double minimise(Objective& objective, Eigen::VectorXd& point, const SolveOptions& options);

}  // namespace repose::fitting
