#pragma once

#include <Eigen/Core>
#include <algorithm>

namespace repose::fitting {

/// The top of the unloaded mattress.
struct BedPlane {
  Eigen::Vector3f coefficients = Eigen::Vector3f::Zero();  ///< Of x, y and 1.

  /// A raised head end leaves the plane at `hingeY` and climbs toward -y. The slope is 0 for a flat bed.
  float hingeY = 0;
  float raisedSlope = 0;

  [[nodiscard]] float zAt(float x, float y) const {
    return coefficients.dot(Eigen::Vector3f(x, y, 1)) - raisedSlope * std::max(hingeY - y, 0.0F);
  }
};

/// The nearly level plane that most of `points` lie in, within a hand's length of `nominalZ`; failing that, the level
/// plane at `nominalZ`. `points` are about `spacingM` apart.
[[nodiscard]] BedPlane findBedPlane(const Eigen::Matrix3Xf& points, float spacingM, float nominalZ);

}  // namespace repose::fitting
