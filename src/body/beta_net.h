#pragma once

#include <Eigen/Core>

#include "body/body_model.h"

namespace repose {

inline constexpr double kBodyDensityKgPerM3 = 985;

struct BodySize {
  double heightM = 0;
  double massKg = 0;
};

/// Measured on the unposed mesh: its extent from sole to crown, and its volume at the density of a human body.
[[nodiscard]] BodySize measureBody(const BodyModel& model, const Betas& betas);

/// Height and mass from shape, with derivatives, without building the mesh. BodyPressure trains a network for this.
/// Here the weights follow from the model in closed form: volume is a cubic in the betas, and height is a max-pool
/// over the few vertices that can be highest or lowest.
class BetaNet {
 public:
  explicit BetaNet(const BodyModel& model);

  /// `jacobian`, if given, gets the derivatives of height in row 0 and of mass in row 1.
  [[nodiscard]] BodySize operator()(const Betas& betas, Eigen::Matrix2Xd* jacobian = nullptr) const;

 private:
  // All three act on the betas with a 1 appended.
  Eigen::MatrixXd crownHeights_;
  Eigen::MatrixXd soleHeights_;
  Eigen::MatrixXd volumeTensor_;
};

}  // namespace repose
