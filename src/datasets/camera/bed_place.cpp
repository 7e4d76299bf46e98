#include "datasets/camera/bed_place.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace repose {

BedCorners BedPlace::corners(const Eigen::Matrix3d& pixelFromCamera) const {
  const auto pixel = [&](double across, double along) -> Eigen::Vector2d {
    const Eigen::Vector3d corner = centre + Eigen::Vector3d(across * sizeM.x(), along * sizeM.y(), 0) / 2;
    return (pixelFromCamera * worldFromCamera.transpose() * corner).hnormalized();
  };
  return {pixel(-1, -1), pixel(1, -1), pixel(1, 1), pixel(-1, 1)};
}

double BedPlace::tiltDeg() const { return std::acos(std::min(worldFromCamera(2, 2), 1.0)) * 180 / std::numbers::pi; }

}  // namespace repose
