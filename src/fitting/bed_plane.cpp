#include "fitting/bed_plane.h"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>

namespace repose::fitting {

BedPlane findBedPlane(const Eigen::Matrix3Xf& points, float nominalZ) {
  constexpr int kBins = 41;
  constexpr float kBinM = 0.01F;
  constexpr int kLeastPoints = 30;
  std::array<int, kBins> counts{};
  for (const float z : points.row(2)) {
    const float bin = std::round((z - nominalZ) / kBinM) + (kBins - 1) / 2.0F;
    if (bin >= 0 && bin < kBins) ++counts[static_cast<int>(bin)];
  }
  int fullest = 1;
  const auto around = [&](int bin) { return counts[bin - 1] + 2 * counts[bin] + counts[bin + 1]; };
  for (int bin = 2; bin < kBins - 1; ++bin) {
    if (around(bin) > around(fullest)) fullest = bin;
  }
  if (around(fullest) < kLeastPoints) return {{0, 0, nominalZ}};

  // The band narrows until it leaves out the person above and the hollow around them below.
  BedPlane plane{{0, 0, nominalZ + (fullest - (kBins - 1) / 2.0F) * kBinM}};
  for (const float band : {0.03F, 0.02F, 0.015F, 0.01F, 0.007F, 0.007F}) {
    Eigen::Matrix3f hessian = Eigen::Matrix3f::Identity();
    Eigen::Vector3f gradient = Eigen::Vector3f::Zero();
    for (const auto& point : points.colwise()) {
      const float gap = point.z() - plane.zAt(point.x(), point.y());
      const float weight = 1 - gap * gap / (band * band);
      if (weight <= 0) continue;
      const Eigen::Vector3f basis(point.x(), point.y(), 1);
      hessian += weight * basis * basis.transpose();
      gradient += weight * gap * basis;
    }
    plane.coefficients += hessian.llt().solve(gradient);
  }
  return plane;
}

}  // namespace repose::fitting
