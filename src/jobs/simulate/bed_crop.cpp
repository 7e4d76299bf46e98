#include "jobs/simulate/bed_crop.h"

#include <Eigen/Geometry>

namespace repose {

BedCrop::BedCrop(const DepthFrame& frame, const Eigen::Vector3d& bedCentre, const Eigen::Vector2d& bedSizeM) {
  constexpr double kMarginM = 0.1;
  constexpr double kBodyHeightM = 0.35;
  constexpr double kCoarsestPixelM = 0.0125;
  const Projection& camera = frame.projection;
  const Eigen::Array2d lastPixel(frame.zM.cols() - 1, frame.zM.rows() - 1);
  Eigen::AlignedBox2d seen;
  for (const auto& [margin, height] : {std::pair(kMarginM, 0.0), {0.0, kBodyHeightM}}) {
    const Eigen::Array2d half = bedSizeM.array() / 2 + margin;
    for (const double x : {-half.x(), half.x()}) {
      for (const double y : {-half.y(), half.y()}) {
        const Eigen::Vector3d corner = bedCentre + Eigen::Vector3d(x, y, -height);
        const bool isBehind = camera.matrix().row(2).dot(corner) <= 0;
        seen.extend(isBehind ? Eigen::Vector2d::Zero() : camera.project(corner));
        if (isBehind) seen.extend(lastPixel.matrix());
      }
    }
  }
  first_ = seen.min().array().floor().max(0).min(lastPixel).cast<int>();
  last_ = seen.max().array().ceil().max(0).min(lastPixel).cast<int>();

  const auto pixelsAlong = [&](int axis) {
    return (camera.project(bedCentre + kCoarsestPixelM * Eigen::Vector3d::Unit(axis)) - camera.project(bedCentre))
        .norm();
  };
  stride_ = std::max(1, static_cast<int>(std::min(pixelsAlong(0), pixelsAlong(1))));
  const Eigen::Affine2d cropFromWhole =
      Eigen::Scaling(1.0 / stride_) * Eigen::Translation2d(-first_.cast<double>().matrix());
  projection_ = Projection::perspective(cropFromWhole.matrix() * camera.matrix());
}

Image<float> BedCrop::of(const Image<float>& whole) const {
  return whole(Eigen::seq(first_.y(), last_.y(), stride_), Eigen::seq(first_.x(), last_.x(), stride_));
}

}  // namespace repose
