#pragma once

#include "datasets/keypoints.h"
#include "fitting/residuals.h"

namespace repose::fitting {

enum class MarkSides {
  AsGiven,
  LegsExchanged,
  ArmsExchanged,
  Exchanged,
  /// Each left-right pair is taken the way round that fits better, at a price for exchanging it.
  Either
};

/// The mark that `markIndex` is taken for.
[[nodiscard]] constexpr int markUnder(MarkSides sides, int markIndex) {
  const MarkSides own = markIndex <= mark::LeftAnkle ? MarkSides::LegsExchanged : MarkSides::ArmsExchanged;
  return sides == own || sides == MarkSides::Exchanged ? kMarkMirror[markIndex] : markIndex;
}

/// The distance from each joint to its mark's line of sight, with tails heavy enough for misplaced marks.
class KeypointTerm : public EnergyTerm {
 public:
  KeypointTerm(const Keypoints& marks, float noiseM, float weight, MarkSides sides);
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  [[nodiscard]] CauchyLoss lossFor(int markIndex) const;
  [[nodiscard]] float cost(const BodyState& body, int markIndex, int takenAs) const;
  void add(const BodyState& body, int markIndex, int takenAs, Residuals& out) const;

  Keypoints marks_;
  float noiseM_;
  float weight_;
  MarkSides sides_;
};

/// From the mark's line of sight to `position`, level with the bed.
[[nodiscard]] inline Eigen::Vector2f missBy(const Keypoint& mark, const Eigen::Vector4f& position) {
  return position.head<2>() - mark.ray.cast<float>() * position.z();
}

}  // namespace repose::fitting
