#include "fitting/cover.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace repose::fitting {

namespace {

/// The mean height of the points in each cell; NaN where there are none.
Image<float> heightsInCells(const Guide& guide, std::span<const Eigen::Vector4f> points, const BedPlane& bed) {
  Image<float> sums = Image<float>::Zero(guide.bodyChance.rows(), guide.bodyChance.cols());
  Image<float> counts = sums;
  for (const Eigen::Vector4f& point : points) {
    const Eigen::Array2d cell = guide.grid.project(point.head<3>().cast<double>()).array() + 0.5;
    if (!(cell >= 0 && cell < Eigen::Array2d(sums.cols(), sums.rows())).all()) continue;
    sums(static_cast<int>(cell.y()), static_cast<int>(cell.x())) += bed.zAt(point.x(), point.y()) - point.z();
    ++counts(static_cast<int>(cell.y()), static_cast<int>(cell.x()));
  }
  return sums / counts;
}

/// How far a cell stands above the line between two cells on either side of it, in the direction where that is most.
float ridgeM(const Image<float>& heightsM, int row, int column, int reach) {
  float most = 0;
  for (const auto& [down, right] : {std::pair(0, reach), {reach, 0}, {reach, reach}, {reach, -reach}}) {
    const float sidesM = (heightsM(row + down, column + right) + heightsM(row - down, column - right)) / 2;
    most = std::fmax(most, (heightsM(row, column) - sidesM) / (down * right == 0 ? 1 : 2));
  }
  return most;
}

/// The gap where the cover lies closest, but for the bare head.
float thicknessM(const Guide& guide) {
  std::vector<float> gaps;
  for (int cell = 0; cell < guide.coverGapM.size(); ++cell) {
    if (guide.bodyChance(cell) > 0.9F && guide.coverGapM(cell) > 0.002F) gaps.push_back(guide.coverGapM(cell));
  }
  if (gaps.empty()) return 0;
  const auto close = gaps.begin() + std::ssize(gaps) / 4;
  std::ranges::nth_element(gaps, close);
  return *close;
}

}  // namespace

CoverModel::CoverModel(const Guide& guide, std::span<const Eigen::Vector4f> points, const BedPlane& bed)
    : grid_(guide.grid), bodyChance_(guide.bodyChance), gapM_(guide.coverGapM), spreadM_(guide.gapSpreadM) {
  constexpr int kReach = 2;
  constexpr float kLeastRidgeM = 0.012F;
  constexpr float kLeastHeightM = 0.04F;
  constexpr float kRidgeChance = 0.7F;
  constexpr float kRidgeSpreadM = 0.01F;
  const Image<float> heightsM = heightsInCells(guide, points, bed);
  const float thickness = thicknessM(guide);
  for (int row = kReach; row < heightsM.rows() - kReach; ++row) {
    for (int column = kReach; column < heightsM.cols() - kReach; ++column) {
      if (!(heightsM(row, column) > thickness + kLeastHeightM) || ridgeM(heightsM, row, column, kReach) < kLeastRidgeM)
        continue;
      // Pillows and headboards have ridges too.
      if (bodyChance_(row, column) < 0.01F) continue;
      bodyChance_(row, column) = std::max(bodyChance_(row, column), kRidgeChance);
      gapM_(row, column) = std::min(gapM_(row, column), thickness);
      spreadM_(row, column) = std::min(spreadM_(row, column), kRidgeSpreadM);
    }
  }
}

Underneath CoverModel::under(const Eigen::Vector4f& point) const {
  const Eigen::Array2f cell = grid_.project(point.head<3>().cast<double>()).cast<float>();
  if (!(cell >= 0 && cell < Eigen::Array2f(bodyChance_.cols() - 1, bodyChance_.rows() - 1)).all()) return {};
  const Eigen::Array2i low = cell.cast<int>();
  const Eigen::Array2f high = cell - low.cast<float>();
  const auto around = [&](const Image<float>& image) { return image.block<2, 2>(low.y(), low.x()); };
  // The gap means nothing where there is no body, so such cells have no say in it.
  const Eigen::Array22f shares =
      (Eigen::Vector2f(1 - high.y(), high.y()) * Eigen::RowVector2f(1 - high.x(), high.x())).array() *
      (around(bodyChance_) + 1e-6F);
  const float chance = shares.sum();
  return {chance, (shares * around(gapM_)).sum() / chance, (shares * around(spreadM_)).sum() / chance};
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
