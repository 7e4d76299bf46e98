#pragma once

#include "fitting/residuals.h"

namespace repose::fitting {

/// The Gauss-Newton model of a cost around a point: gradient · step + step · hessian · step / 2.
struct NormalEquations {
  Eigen::MatrixXd hessian;
  Eigen::VectorXd gradient;
};

enum class WithShape : bool { No, Yes };

/// Over the scope's parameters, followed by the betas if asked for.
///
/// No Jacobian is ever stored. A residual depends on the pose only through the motion of its one to four bones, six
/// numbers each, so the products are summed for each pair of bones and carried to the joints' parameters once.
void buildNormalEquations(const BodyState& body, const Residuals& residuals, const Scope& scope, WithShape withShape,
                          NormalEquations& out);

/// For each joint, the standard deviation of its position that a whole body's `hessian` implies.
[[nodiscard]] std::array<double, kJointCount> jointSpreadsM(const BodyState& body, const Eigen::MatrixXd& hessian);

/// Makes a Hessian safely positive definite: it was summed in floats, and this covers their rounding.
inline void regularise(Eigen::Ref<Eigen::MatrixXd> hessian) {
  hessian.diagonal().array() += 1e-7 * hessian.diagonal().maxCoeff() + 1e-6;
}

}  // namespace repose::fitting
