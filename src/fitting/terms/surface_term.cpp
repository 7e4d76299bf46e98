#include "fitting/terms/surface_term.h"

#include <ranges>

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
  areaM2_ = stride * stride * view.pitchM() * view.pitchM();
  loss_.strength *= areaM2_;
  points_ = view.skinPoints(stride);
  ceilings_.assign(points_.size(), {kRangeM, loss_.cost(kRangeM * kRangeM)});
}

void SurfaceTerm::leaveTo(const BodyState& rest, const Eigen::Vector4f& centre, float reachM) {
  nearest_.rebuild(rest, view_);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Eigen::Vector4f point = points_[i];
    if ((point - centre).norm() > reachM) continue;
    const int anchor = nearest_.find(point, kRangeM);
    const float distance =
        anchor < 0 ? kRangeM : std::abs(gapToSkin(rest, anchor, rest.position(anchor) - point).distanceM);
    if (distance < 0.7F * loss_.scale) continue;
    points_[kept] = point;
    ceilings_[kept++] = {distance, loss_.cost(distance * distance)};
  }
  points_.resize(kept);
  ceilings_.resize(kept);
}

void SurfaceTerm::evaluate(const BodyState& body, Residuals& out) {
  nearest_.rebuild(body, view_);
  for (const auto& [point, ceiling] : std::views::zip(points_, ceilings_)) {
    if (const int anchor = nearest_.find(point, ceiling.distanceM + body.skinReach()); anchor >= 0) {
      const Eigen::Vector4f toAnchor = body.position(anchor) - point;
      const auto [direction, distance] = gapToSkin(body, anchor, toAnchor);
      if (std::abs(distance) < ceiling.distanceM) {
        PointResidual residual = loss_.residual(anchor, direction, distance);
        residual.lever = -toAnchor;
        residual.areaM2 = areaM2_;
        out.add(residual);
        continue;
      }
    }
    out.cost += ceiling.cost;
  }
}

}  // namespace repose::fitting
