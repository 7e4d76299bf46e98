#pragma once

#include <optional>
#include <span>
#include <vector>

#include "datasets/camera/bed_place.h"
#include "datasets/camera/surface.h"

namespace repose {

/// Finds a bed in a few depth images of a fixed camera, whatever lies on it. The same images give the same bed.
class BedFinder {
 public:
  /// The images are of one size and hold depths along the camera's axis, or 0 for no reading.
  BedFinder(std::span<const Image<float>> depthsM, const Eigen::Matrix3d& pixelFromCamera);

  [[nodiscard]] std::optional<BedPlace> find() const;
  /// The mattress's level comes from the depth between the corners. Throws Error if they can be no bed's.
  [[nodiscard]] BedPlace between(const BedCorners& corners) const;

 private:
  Eigen::Matrix3d pixelFromCamera_;
  camera::Surfaces surfaces_;
  std::vector<Eigen::Vector3f> downs_;  ///< The directions that may be down, the likeliest first.
};

}  // namespace repose
