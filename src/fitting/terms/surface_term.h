#pragma once

#include "fitting/nearest_skin.h"
#include "fitting/residuals.h"
#include "fitting/surface_view.h"

namespace repose::fitting {

/// The distance from each of a view's points to the skin that faces the view. Around each anchor the skin counts as a
/// small curved disc, so a few hundred anchors measure nearly as well as the whole mesh.
class SurfaceTerm : public EnergyTerm {
 public:
  /// `loss` is that of a square metre of the surface.
  SurfaceTerm(const SurfaceView& view, float spacingM, CauchyLoss loss);
  void evaluate(const BodyState& body, Residuals& out) override;

  /// For solving one limb: drops the points that `rest` explains or that lie beyond `reachM` of `centre`, and lets no
  /// other cost more than it does against `rest`.
  void leaveTo(const BodyState& rest, const Eigen::Vector4f& centre, float reachM);

 private:
  const SurfaceView& view_;
  CauchyLoss loss_;
  float areaM2_ = 0;
  std::vector<Eigen::Vector4f> points_;
  struct Ceiling {
    float distanceM;
    float cost;
  };
  std::vector<Ceiling> ceilings_;
  NearestSkin nearest_;
};

}  // namespace repose::fitting
