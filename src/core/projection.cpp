#include "core/projection.h"

#include <Eigen/Geometry>

namespace repose {

Projection::Projection(const Eigen::Matrix3d& matrix, bool perspective)
    : matrix_(matrix), inverse_(matrix.inverse()), perspective_(perspective) {}

Projection Projection::perspective(const Eigen::Matrix3d& pixelFromRay) { return {pixelFromRay, true}; }

Projection Projection::orthographic(const Eigen::Matrix3d& pixelFromPlane) { return {pixelFromPlane, false}; }

Eigen::Vector2d Projection::project(const Eigen::Vector3d& point) const {
  return (matrix_ * Eigen::Vector3d(point.x(), point.y(), perspective_ ? point.z() : 1)).hnormalized();
}

Eigen::Vector3d Projection::unproject(const Eigen::Vector2d& pixel, double z) const {
  const Eigen::Vector2d across = (inverse_ * pixel.homogeneous()).hnormalized() * (perspective_ ? z : 1);
  return {across.x(), across.y(), z};
}

Eigen::Vector3d Projection::lineOfSight(const Eigen::Vector3d& point) const {
  return perspective_ ? point.normalized() : Eigen::Vector3d::UnitZ();
}

}  // namespace repose
