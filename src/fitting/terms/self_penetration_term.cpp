#include "fitting/terms/self_penetration_term.h"

namespace repose::fitting {

SelfPenetrationTerm::SelfPenetrationTerm(const Rig& rig, const Scope& scope, float weight) : weight_(weight) {
  const auto moves = [&](int ball) { return scope.bones[rig.anchors[kFirstBallAnchor + ball].bones[0]]; };
  for (const auto& pair : rig.collidingBalls) {
    if (moves(pair[0]) || moves(pair[1])) pairs_.push_back(pair);
  }
}

void SelfPenetrationTerm::evaluate(const BodyState& body, Residuals& out) {
  constexpr float kFirmShare = 0.85F;
  const CauchyLoss loss{1.5F * weight_, 0.03F};
  const std::vector<float>& radii = body.person().ballRadii;
  for (const auto& [a, b] : pairs_) {
    const Eigen::Vector4f between = body.position(kFirstBallAnchor + b) - body.position(kFirstBallAnchor + a);
    const float clearance = kFirmShare * (radii[a] + radii[b]);
    if (between.squaredNorm() >= clearance * clearance) continue;
    const float distance = between.norm() + 1e-9F;
    PointResidual residual = loss.residual(kFirstBallAnchor + a, between / distance, clearance - distance);
    residual.oppositeAnchor = kFirstBallAnchor + b;
    out.add(residual);
  }
}

}  // namespace repose::fitting
