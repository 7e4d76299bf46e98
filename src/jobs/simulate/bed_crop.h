#pragma once

#include "datasets/sample.h"

namespace repose {

/// The part of a depth camera's image that shows a bed and whoever lies on it, thinned to a pixel every centimetre or
/// so. Pixels are picked and not averaged, so noise and holes stay as the sensor made them.
class BedCrop {
 public:
  /// `bedSizeM` is across and along. Only the size and the projection of `frame` count.
  BedCrop(const DepthFrame& frame, const Eigen::Vector3d& bedCentre, const Eigen::Vector2d& bedSizeM);

  [[nodiscard]] Image<float> of(const Image<float>& whole) const;
  [[nodiscard]] const Projection& projection() const { return projection_; }

 private:
  Eigen::Array2i first_;  ///< Column and row, as is the last.
  Eigen::Array2i last_;
  int stride_;
  Projection projection_;
};

}  // namespace repose
