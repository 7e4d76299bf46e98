#include "fitting/cover.h"

#include <Eigen/Geometry>

namespace repose::fitting {

Underneath underneath(const Guide& guide, const Eigen::Vector4f& point) {
  const Eigen::Array2f cell = guide.grid.project(point.head<3>().cast<double>()).cast<float>();
  if (!(cell >= 0 && cell < Eigen::Array2f(guide.bodyChance.cols() - 1, guide.bodyChance.rows() - 1)).all()) return {};
  const Eigen::Array2i low = cell.cast<int>();
  const Eigen::Array2f high = cell - low.cast<float>();
  const auto around = [&](const Image<float>& image) { return image.block<2, 2>(low.y(), low.x()); };
  // The gap means nothing where there is no body, so such cells have no say in it.
  const Eigen::Array22f shares =
      (Eigen::Vector2f(1 - high.y(), high.y()) * Eigen::RowVector2f(1 - high.x(), high.x())).array() *
      (around(guide.bodyChance) + 1e-6F);
  const float chance = shares.sum();
  return {chance, (shares * around(guide.coverGapM)).sum() / chance,
          (shares * around(guide.gapSpreadM)).sum() / chance};
}

bool seesCover(const Guide& guide) {
  constexpr float kLeastMeanGapM = 0.003F;
  return (guide.bodyChance * guide.coverGapM).sum() > kLeastMeanGapM * guide.bodyChance.sum();
}

Keypoints marksOf(const Guide& guide) {
  const auto at = [&](int jointIndex) -> Eigen::Vector3d {
    return guide.joints[jointIndex].front().position.cast<double>();
  };
  Keypoints marks;
  for (int m = 0; m < kMarkCount; ++m) marks[m] = {at(kMarkJoint[m]).hnormalized()};
  constexpr double kHeadToCrownM = 0.14;
  marks[mark::HeadTop] = {
      (at(joint::Head) + kHeadToCrownM * (at(joint::Head) - at(joint::Neck)).normalized()).hnormalized()};
  return marks;
}

}  // namespace repose::fitting
