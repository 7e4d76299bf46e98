#pragma once

#include <Eigen/Core>
#include <array>

namespace repose {

/// Pixels (column, row) of a bed's corners, in order around it either way. The first two are its head end.
using BedCorners = std::array<Eigen::Vector2d, 4>;

/// Where a bed lies before a camera. It sets the world: the origin is the camera, z points straight down to the
/// mattress, and y runs along the bed toward the feet.
struct BedPlace {
  /// A rotation. The camera's x is to its image's right, its y down the image and its z along its axis.
  Eigen::Matrix3d worldFromCamera = Eigen::Matrix3d::Identity();
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();  ///< Of the mattress's top, in the world.
  Eigen::Vector2d sizeM = Eigen::Vector2d::Zero();   ///< Width and length.
  bool corrected = false;                            ///< Somebody gave its corners.

  [[nodiscard]] BedCorners corners(const Eigen::Matrix3d& pixelFromCamera) const;
  /// Of the camera's axis from straight down.
  [[nodiscard]] double tiltDeg() const;

  bool operator==(const BedPlace&) const = default;
};

}  // namespace repose
