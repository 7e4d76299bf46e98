#pragma once

#include <Eigen/Core>

namespace repose {

/// Takes world points to an image. The world is the rectified camera frame: x to the image's right, y down the image,
/// z away from the camera, in metres. Pixels are (column, row), with (0, 0) at the centre of the first.
class Projection {
 public:
  Projection() = default;
  /// A camera at the origin: `pixelFromRay` takes (x/z, y/z, 1) to a homogeneous pixel.
  static Projection perspective(const Eigen::Matrix3d& pixelFromRay);
  /// A mat: `pixelFromPlane` takes (x, y, 1) to a homogeneous pixel, whatever z is.
  static Projection orthographic(const Eigen::Matrix3d& pixelFromPlane);

  [[nodiscard]] Eigen::Vector2d project(const Eigen::Vector3d& point) const;
  /// The point at depth `z` that lands on `pixel`.
  [[nodiscard]] Eigen::Vector3d unproject(const Eigen::Vector2d& pixel, double z) const;
  /// The unit direction, away from the camera, in which `point` can move without changing its pixel.
  [[nodiscard]] Eigen::Vector3d lineOfSight(const Eigen::Vector3d& point) const;

  [[nodiscard]] bool isPerspective() const { return perspective_; }
  [[nodiscard]] const Eigen::Matrix3d& matrix() const { return matrix_; }

 private:
  Projection(const Eigen::Matrix3d& matrix, bool perspective);

  Eigen::Matrix3d matrix_ = Eigen::Matrix3d::Identity();
  Eigen::Matrix3d inverse_ = Eigen::Matrix3d::Identity();
  bool perspective_ = true;
};

}  // namespace repose
