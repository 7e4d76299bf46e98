#pragma once

#include <Eigen/Core>

namespace repose::fitting {

/// The top of the unloaded mattress.
struct BedPlane {
  Eigen::Vector3f coefficients = Eigen::Vector3f::Zero();  ///< Of x, y and 1.

  [[nodiscard]] float zAt(float x, float y) const { return coefficients.dot(Eigen::Vector3f(x, y, 1)); }
};

/// The nearly level plane that most of `points` lie in, within a hand's length of `nominalZ`; failing that, the level
/// plane at `nominalZ`.
[[nodiscard]] BedPlane findBedPlane(const Eigen::Matrix3Xf& points, float nominalZ);

}  // namespace repose::fitting
