#include "fitting/terms/surface_term.h"

namespace repose::fitting {
namespace {

/// A point farther than this from the skin is something else.
constexpr float kRangeM = 0.2F;

struct Gap {
  Eigen::Vector4f direction;
  float distanceM;
};

/// The distance is positive for a point inside the body, so that it grows along `direction`.
inline Gap gapToSkin(const BodyState& body, int anchor, const Eigen::Vector4f& toAnchor) {
  const Eigen::Vector4f& normal = body.normal(anchor);
  const float height = normal.dot(toAnchor);
  const Eigen::Vector4f sideways = toAnchor - height * normal;
  const float squared = sideways.squaredNorm();
  const float reach = body.skinReach();
  const float curvature = body.anchor(anchor).curvature;
  if (squared <= reach * reach) return {normal - curvature * sideways, height - curvature * squared / 2};
  const float depth = height - curvature * reach * reach / 2;
  const Eigen::Vector4f way = depth * normal + (1 - reach / std::sqrt(squared)) * sideways;
  const float length = way.norm() + 1e-9F;
  return {way / length, length};
}

}  // namespace

SurfaceTerm::SurfaceTerm(const SurfaceView& view, float spacingM, CauchyLoss loss) : view_(view), loss_(loss) {
  const int stride = view.strideFor(spacingM);
  const float areaM2 = stride * stride * view.pitchM() * view.pitchM();
  for (const Eigen::Vector4f& position : view.skinPoints(stride)) {
    const CauchyLoss own{loss_.strength, std::hypot(loss_.scale, 2 * view.doubtM(position))};
    points_.push_back({position, areaM2 * view.trustIn(position), own.scale, kRangeM, own.cost(kRangeM * kRangeM)});
  }
}

void SurfaceTerm::leaveTo(const BodyState& rest, const Eigen::Vector4f& centre, float reachM) {
  nearest_.rebuild(rest, view_);
  std::size_t kept = 0;
  for (const Point& point : points_) {
    if ((point.position - centre).norm() > reachM) continue;
    const int anchor = nearest_.find(point.position, kRangeM);
    const float distance =
        anchor < 0 ? kRangeM : std::abs(gapToSkin(rest, anchor, rest.position(anchor) - point.position).distanceM);
    if (distance < 0.7F * point.scaleM) continue;
    points_[kept++] = {point.position, point.areaM2, point.scaleM, distance,
                       CauchyLoss{loss_.strength, point.scaleM}.cost(distance * distance)};
  }
  points_.resize(kept);
}

void SurfaceTerm::evaluate(const BodyState& body, Residuals& out) {
  nearest_.rebuild(body, view_);
  for (const auto& [position, areaM2, scaleM, ceilingM, ceilingCostPerM2] : points_) {
    if (const int anchor = nearest_.find(position, ceilingM + body.skinReach()); anchor >= 0) {
      const Eigen::Vector4f toAnchor = body.position(anchor) - position;
      const auto [direction, distance] = gapToSkin(body, anchor, toAnchor);
      if (std::abs(distance) < ceilingM) {
        PointResidual residual = CauchyLoss{loss_.strength * areaM2, scaleM}.residual(anchor, direction, distance);
        residual.lever = -toAnchor;
        residual.areaM2 = areaM2;
        out.add(residual);
        continue;
      }
    }
    out.cost += areaM2 * ceilingCostPerM2;
  }
}

}  // namespace repose::fitting
