#pragma once

#include "fitting/nearest_skin.h"
#include "fitting/residuals.h"
#include "fitting/surface_view.h"

namespace repose::fitting {

/// Under a cover, the points are where the cover would touch the skin.
///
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
  struct Point {
    Eigen::Vector4f position;
    float areaM2;    ///< That it stands for, less as it is less trusted.
    float scaleM;    ///< Of its loss.
    float ceilingM;  ///< A point that is farther than this from the skin costs the same wherever the skin is.
    float ceilingCostPerM2;
  };

  const SurfaceView& view_;
  CauchyLoss loss_;
  std::vector<Point> points_;
  NearestSkin nearest_;
};

}  // namespace repose::fitting
