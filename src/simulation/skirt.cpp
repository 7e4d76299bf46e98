#include "simulation/skirt.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace repose {

Skirt::Skirt(const BodyModel& model, float reach) {
  constexpr float kFirst = 0.1F;
  constexpr std::size_t kRingSize = 40;
  for (const int side : {0, 1}) {
    const auto hipY = static_cast<float>(model.meanJoints(1, joint::LeftHip + side));
    const auto kneeY = static_cast<float>(model.meanJoints(1, joint::LeftKnee + side));
    std::vector<int> leg;
    for (int v = 0; v < model.vertexCount(); ++v) {
      if (model.skinWeights(joint::LeftHip + side, v) > 0.2F) leg.push_back(v);
    }
    for (int row = 0; row < kRows; ++row) {
      const float y = std::lerp(hipY, kneeY, std::lerp(kFirst, reach, static_cast<float>(row) / (kRows - 1)));
      rings_[row][side].resize(std::min(kRingSize, leg.size()));
      const auto offLevel = [&](int v) { return std::abs(model.meanVertices(1, v) - y); };
      std::ranges::partial_sort_copy(leg, rings_[row][side], {}, offLevel, offLevel);
    }
  }
}

PaintedMesh Skirt::between(const PaintedMesh& dressed, Random& random) const {
  constexpr int kColumns = 17;
  // Legs that are further apart than this push the hem up.
  constexpr float kWidestM = 0.42F;
  PaintedMesh skirt{Eigen::Matrix3Xf(3, kRows * kColumns),
                    {},
                    Eigen::Matrix3Xf(3, kRows * kColumns),
                    Eigen::RowVectorXf(kRows * kColumns)};
  const auto slack = static_cast<float>(random.within({0.08, 0.3}));
  VertexValues sagM(kRows * kColumns);
  int rows = 0;
  for (const auto& [leftRing, rightRing] : rings_) {
    if (leftRing.empty() || rightRing.empty()) break;
    const Eigen::Matrix3Xf left = dressed.vertices(Eigen::placeholders::all, leftRing);
    const Eigen::Matrix3Xf right = dressed.vertices(Eigen::placeholders::all, rightRing);
    const Eigen::Vector3f leftMiddle = left.rowwise().mean(), rightMiddle = right.rowwise().mean();
    const float spanM = (rightMiddle - leftMiddle).norm();
    if (spanM > kWidestM) break;
    // The cloth leaves each thigh at the top of its ring, as seen square to the line between them.
    const Eigen::Vector3f across = (rightMiddle - leftMiddle) / spanM;
    const Eigen::Vector3f up = (across.z() * across - Eigen::Vector3f::UnitZ()).normalized();
    const auto topOf = [&](const Eigen::Matrix3Xf& ring, const Eigen::Vector3f& middle) -> Eigen::Vector3f {
      return middle + up * ((up.transpose() * ring).maxCoeff() - up.dot(middle));
    };
    const Eigen::Vector3f from = topOf(left, leftMiddle), to = topOf(right, rightMiddle);
    // The last rings reach the bare skin below the hem.
    const std::vector<int>& clothed = rings_[std::min(rows, kRows - 3)][0];
    const Colour colour = dressed.colours(Eigen::placeholders::all, clothed).rowwise().mean();
    for (int column = 0; column < kColumns; ++column) {
      const float share = static_cast<float>(column) / (kColumns - 1);
      const int v = rows * kColumns + column;
      const float hollow = std::pow(std::sin(std::numbers::pi_v<float> * share), 2.0F);
      skirt.vertices.col(v) = from + share * (to - from);
      sagM[v] = hollow * slack * spanM * static_cast<float>(rows + 3) / kRows;
      skirt.colours.col(v) = colour;
      skirt.warmth[v] = dressed.warmth[clothed.front()] * (1 - 0.5F * hollow);
    }
    ++rows;
  }
  if (rows < 2) return {};
  const int count = rows * kColumns;
  skirt = {skirt.vertices.leftCols(count), gridFaces(rows, kColumns), skirt.colours.leftCols(count),
           skirt.warmth.head(count)};
  skirt.vertices.row(2).array() +=
      sagM.head(count) * (1 + 0.25F * randomField(skirt.vertices, {0.09F, 0.3F, 0.2F}, random));
  return skirt;
}

}  // namespace repose
