#pragma once

#include "fitting/residuals.h"
#include "fitting/surface_view.h"

namespace repose::fitting {

/// No skin may be where the camera saw through to something farther, or press where the mat felt less.
class FreeSpaceTerm : public EnergyTerm {
 public:
  /// `loss` is that of a square metre of skin.
  FreeSpaceTerm(const SurfaceView& view, float toleranceM, CauchyLoss loss)
      : view_(view), toleranceM_(toleranceM), loss_(loss) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  const SurfaceView& view_;
  float toleranceM_;
  CauchyLoss loss_;
};

}  // namespace repose::fitting
