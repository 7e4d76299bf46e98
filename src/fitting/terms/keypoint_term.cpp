#include "fitting/terms/keypoint_term.h"

namespace repose::fitting {
namespace {

constexpr float kFreedom = 4;
constexpr float kOccludedNoiseFactor = 1.5F;
constexpr float kExchangeCost = 1.5F;

}  // namespace

KeypointTerm::KeypointTerm(const Keypoints& marks, float noiseM, float weight, MarkSides sides)
    : marks_(marks), noiseM_(noiseM), weight_(weight), sides_(sides) {}

CauchyLoss KeypointTerm::lossFor(int markIndex) const {
  return {weight_ * (kFreedom + 2),
          std::sqrt(kFreedom) * noiseM_ * (marks_[markIndex]->occluded ? kOccludedNoiseFactor : 1)};
}

float KeypointTerm::cost(const BodyState& body, int markIndex, int takenAs) const {
  if (!marks_[markIndex]) return 0;
  return lossFor(markIndex).cost(missBy(*marks_[markIndex], body.position(markAnchor(takenAs))).squaredNorm());
}

void KeypointTerm::add(const BodyState& body, int markIndex, int takenAs, Residuals& out) const {
  if (!marks_[markIndex]) return;
  const Eigen::Vector2f miss = missBy(*marks_[markIndex], body.position(markAnchor(takenAs)));
  const CauchyLoss loss = lossFor(markIndex);
  for (int axis = 0; axis < 2; ++axis) {
    Eigen::Vector4f direction = Eigen::Vector4f::Unit(axis);
    direction.z() = -static_cast<float>(marks_[markIndex]->ray[axis]);
    out.add({.direction = direction,
             .value = miss[axis],
             .weight = loss.weight(miss.squaredNorm()),
             .cost = loss.cost(miss.squaredNorm()) / 2,
             .anchor = markAnchor(takenAs)});
  }
}

void KeypointTerm::evaluate(const BodyState& body, Residuals& out) {
  const float price = weight_ * kExchangeCost;
  for (int m = 0; m < kMarkCount; ++m) {
    const int other = kMarkMirror[m];
    if (other == m) add(body, m, m, out);
    if (other <= m) continue;
    const bool exchange = sides_ == MarkSides::Either ? cost(body, m, other) + cost(body, other, m) + price <
                                                            cost(body, m, m) + cost(body, other, other)
                                                      : markUnder(sides_, m) != m;
    add(body, m, exchange ? other : m, out);
    add(body, other, exchange ? m : other, out);
    if (exchange) out.cost += price;
  }
}

}  // namespace repose::fitting
