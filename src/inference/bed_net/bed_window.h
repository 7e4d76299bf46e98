#pragma once

#include "datasets/sample.h"
#include "networks/backend.h"

namespace repose {

/// The patch of the bed that Repose's own network looks at. Seen from straight above in cells of a fixed size, a
/// recording looks the same whatever camera or mat made it.
struct BedWindow {
  /// Around the middle of the bed, as far as the sample tells it.
  explicit BedWindow(const Sample& sample);

  [[nodiscard]] Projection grid() const;
  /// From the network's frame to the world, and back.
  [[nodiscard]] Eigen::Vector3d inWorld(const Eigen::Vector3d& place) const;
  [[nodiscard]] Eigen::Vector3d placeOf(const Eigen::Vector3d& point) const;

  /// The mean height over the mattress of each cell's points.
  [[nodiscard]] Image<float> heightsOf(const std::optional<DepthFrame>& depth) const;
  /// In kPa if the mat is calibrated.
  [[nodiscard]] Image<float> loadsOf(const std::optional<MatFrame>& mat) const;

  Eigen::Vector3d centre;
  bool isTurned = false;  ///< By half a turn, for a person whose head is toward +y.
};

/// Images of the window's size, one after the other, as a block of `shape`.
[[nodiscard]] networks::Block blockOf(std::vector<std::int64_t> shape, const std::vector<Image<float>>& images);

}  // namespace repose
