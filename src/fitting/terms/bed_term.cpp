#include "fitting/terms/bed_term.h"

namespace repose::fitting {

void BedTerm::evaluate(const BodyState& body, Residuals& out) {
  constexpr float kFreeSinkM = 0.08F;
  const CauchyLoss loss{8 * weight_, 0.06F};
  const auto add = [&](int anchor, float excessM) {
    const float slope = bed_.coefficients.y() + (body.position(anchor).y() < bed_.hingeY ? bed_.raisedSlope : 0);
    out.add(loss.residual(anchor, {-bed_.coefficients.x(), -slope, 1, 0}, excessM));
  };
  int deepestOfTrunk = -1;
  float deepestM = 0;
  for (int ball = 0; ball < std::ssize(body.person().ballRadii); ++ball) {
    const int anchor = kFirstBallAnchor + ball;
    const Eigen::Vector4f& centre = body.position(anchor);
    const float sinkM = centre.z() + body.person().ballRadii[ball] - bed_.zAt(centre.x(), centre.y());
    if (sinkM > kFreeSinkM) add(anchor, sinkM - kFreeSinkM);
    if (mustRest_ && (deepestOfTrunk < 0 || sinkM > deepestM) && limbOf(body.anchor(anchor).bones[0]) == Limb::Trunk) {
      deepestOfTrunk = anchor;
      deepestM = sinkM;
    }
  }
  if (deepestM < 0) add(deepestOfTrunk, deepestM);
}

}  // namespace repose::fitting
