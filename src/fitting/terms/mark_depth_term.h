#pragma once

#include "fitting/residuals.h"
#include "fitting/surface_view.h"
#include "fitting/terms/keypoint_term.h"

namespace repose::fitting {

/// Lifts flat marks into space before any skin is matched: a joint is likely just under the surface that the camera saw
/// at its mark, may be hidden deeper, and can hardly be above.
class MarkDepthTerm : public EnergyTerm {
 public:
  MarkDepthTerm(const Keypoints& marks, const SurfaceView& camera, MarkSides sides, float weight);
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  struct Target {
    int anchor;
    float z;
  };
  std::vector<Target> targets_;
  float weight_;
};

}  // namespace repose::fitting
