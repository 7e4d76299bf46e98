#include "fitting/bed_plane.h"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace repose::fitting {

namespace {

BedPlane findLevelPart(const Eigen::Matrix3Xf& points, float nominalZ) {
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

/// The slope that most of the raised points lie on. A pillow or a chest is too small for one, and has level bed beside
/// it.
BedPlane withRaisedEnd(const BedPlane& level, const Eigen::Matrix3Xf& points, float spacingM) {
  constexpr float kLeastAreaM2 = 0.2F;
  constexpr float kBandM = 0.015F;
  constexpr float kClearlyRaisedM = 0.04F;
  std::vector<Eigen::Vector2f> raised;  // Their y and height.
  std::vector<float> levelYs;
  for (const auto& point : points.colwise()) {
    const float heightM = level.zAt(point.x(), point.y()) - point.z();
    if (heightM > kClearlyRaisedM) raised.emplace_back(point.y(), heightM);
    if (std::abs(heightM) < kBandM) levelYs.push_back(point.y());
  }
  BedPlane best = level;
  int most = static_cast<int>(kLeastAreaM2 / (spacingM * spacingM));
  for (int degrees = 10; degrees <= 72; ++degrees) {
    const float angle = degrees * std::numbers::pi_v<float> / 180;
    const Eigen::Vector2f normal(std::sin(angle), std::cos(angle));
    std::array<int, 400> counts{};
    const auto distanceOf = [&](std::size_t bin) { return (bin - counts.size() / 2.0F) * kBandM; };
    for (const Eigen::Vector2f& point : raised) {
      const float bin = (normal.dot(point) - distanceOf(0)) / kBandM;
      if (bin >= 0 && bin < counts.size()) ++counts[static_cast<int>(bin)];
    }
    for (std::size_t bin = 1; bin < counts.size(); ++bin) {
      const int count = counts[bin - 1] + counts[bin];
      if (count <= most) continue;
      const float hingeY = distanceOf(bin) / normal.x();
      if (4 * std::ranges::count_if(levelYs, [&](float y) { return y < hingeY - 0.2F; }) > count) continue;
      most = count;
      best.hingeY = hingeY;
      best.raisedSlope = normal.x() / normal.y();
    }
  }
  return best;
}

}  // namespace

BedPlane findBedPlane(const Eigen::Matrix3Xf& points, float spacingM, float nominalZ) {
  return withRaisedEnd(findLevelPart(points, nominalZ), points, spacingM);
}

}  // namespace repose::fitting
