#pragma once

#include "body/beta_net.h"
#include "datasets/sample.h"
#include "fitting/normal_equations.h"

namespace repose::fitting {

/// What one pose says about a change of shape when the pose may follow it: the Schur complement of its equations.
class ShapeEvidence {
 public:
  /// `joint` is over a pose's parameters and then `betaCount` betas.
  ShapeEvidence(const NormalEquations& joint, int betaCount);

  [[nodiscard]] const NormalEquations& onShape() const { return onShape_; }
  /// How the pose's parameters best follow a change of shape.
  [[nodiscard]] Eigen::VectorXd poseStep(const Betas& shapeStep) const { return poseByShape_ * shapeStep; }

 private:
  NormalEquations onShape_;
  Eigen::MatrixXd poseByShape_;
};

/// What is known of a person's size.
struct KnownSize {
  Physique measured;
  std::optional<BodySize> guessed{};  ///< By a network. It counts loosely, for what was not measured.
};

/// The shape that best agrees with the height and mass, with shapes in general, and with `poses`, which are
/// equations in the change from `current`.
[[nodiscard]] Betas solveShape(const BetaNet& betaNet, const KnownSize& size, const Betas& current,
                               const NormalEquations& poses);

}  // namespace repose::fitting
