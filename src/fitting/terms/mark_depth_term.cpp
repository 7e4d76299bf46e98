#include "fitting/terms/mark_depth_term.h"

namespace repose::fitting {

MarkDepthTerm::MarkDepthTerm(const Keypoints& marks, const SurfaceView& camera, MarkSides sides, float weight)
    : weight_(weight) {
  constexpr float kAroundMarkM = 0.03F;
  for (int m = 0; m < kMarkCount; ++m) {
    if (!marks[m]) continue;
    const float underSkinM = m == mark::LeftHip || m == mark::RightHip ? 0.09F : 0.05F;
    if (const auto z = camera.nearestZAround(marks[m]->ray.cast<float>(), kAroundMarkM)) {
      targets_.push_back({markAnchor(markUnder(sides, m)), *z + underSkinM});
    }
  }
}

void MarkDepthTerm::evaluate(const BodyState& body, Residuals& out) {
  const CauchyLoss ifAbove{8 * weight_, 0.06F};
  const CauchyLoss ifBelow{2.5F * weight_, 0.04F};
  for (const auto& [anchor, z] : targets_) {
    const float depth = body.position(anchor).z() - z;
    out.add((depth < 0 ? ifAbove : ifBelow).residual(anchor, Eigen::Vector4f::UnitZ(), depth));
  }
}

}  // namespace repose::fitting
