#include "fitting/terms/bed_term.h"

namespace repose::fitting {

void BedTerm::evaluate(const BodyState& body, Residuals& out) {
  constexpr float kFreeSinkM = 0.08F;
  const CauchyLoss loss{8 * weight_, 0.06F};
  for (int ball = 0; ball < std::ssize(body.person().ballRadii); ++ball) {
    const Eigen::Vector4f& centre = body.position(kFirstBallAnchor + ball);
    const float excess = centre.z() + body.person().ballRadii[ball] - bed_.zAt(centre.x(), centre.y()) - kFreeSinkM;
    if (excess <= 0) continue;
    const float slope = bed_.coefficients.y() + (centre.y() < bed_.hingeY ? bed_.raisedSlope : 0);
    out.add(loss.residual(kFirstBallAnchor + ball, {-bed_.coefficients.x(), -slope, 1, 0}, excess));
  }
}

}  // namespace repose::fitting
