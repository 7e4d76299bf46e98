#pragma once

#include <span>
#include <vector>

#include "fitting/body_state.h"
#include "fitting/scene.h"

namespace repose::fitting {

/// How the mat of a scene would have to move, and its pressures be scaled, to meet the underside of a fitted body.
class MatAlignment {
 public:
  MatAlignment(const Scene& scene, const BodyState& body);

  /// For this scene alone, with the mat where it is.
  [[nodiscard]] double sinkFactor() const;
  /// One shift for all the scenes, each of which keeps a factor of its own.
  [[nodiscard]] static Eigen::Vector3d sharedShiftM(std::span<const MatAlignment> scenes);
  [[nodiscard]] double sinkFactor(const Eigen::Vector3d& shiftM) const;
  /// Between the mat's points and the skin.
  [[nodiscard]] const std::vector<float>& distancesM() const { return distancesM_; }

 private:
  // Over the shift and the factor's excess over 1.
  Eigen::Matrix4d hessian_ = Eigen::Matrix4d::Zero();
  Eigen::Vector4d pull_ = Eigen::Vector4d::Zero();
  std::vector<float> distancesM_;
};

}  // namespace repose::fitting
