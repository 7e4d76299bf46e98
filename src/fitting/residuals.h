#pragma once

#include <cmath>
#include <vector>

#include "fitting/body_state.h"

namespace repose::fitting {

/// A distance that grows as an anchor moves along `direction`.
struct PointResidual {
  Eigen::Vector4f direction;  ///< Its fourth value is 0, as is the next one's.
  /// From the anchor to the point that the distance is measured at, when `direction` turns with the skin.
  Eigen::Vector4f lever = Eigen::Vector4f::Zero();
  float value = 0;
  float weight = 0;  ///< The cost's derivative is weight × value.
  float cost = 0;
  float areaM2 = 0;  ///< Of the surface or the skin that it stands for.
  int anchor = 0;
  int oppositeAnchor = -1;  ///< If set, the distance shrinks as this one moves the same way.
};

/// What the terms found at one pose. Costs are negative log-likelihoods, so that they add up with no further weights.
struct Residuals {
  double cost = 0;
  std::vector<PointResidual> points;
  /// Terms on the parameters themselves give their derivatives directly.
  Parameters gradient = Parameters::Zero();
  Parameters curvatures = Parameters::Zero();
  const ParameterMatrix* priorPrecision = nullptr;
  double priorWeight = 0;

  void clear() {
    cost = 0;
    points.clear();
    gradient.setZero();
    curvatures.setZero();
    priorPrecision = nullptr;
  }
  void add(const PointResidual& residual) {
    cost += residual.cost;
    points.push_back(residual);
  }
  void addSpring(int parameter, double stretch, double stiffness) {
    cost += stiffness * stretch * stretch / 2;
    gradient[parameter] += stiffness * stretch;
    curvatures[parameter] += stiffness;
  }
};

/// Quadratic within `scale` and logarithmic beyond, so that what is not the person pulls little.
struct CauchyLoss {
  float strength = 1;
  float scale = 1;

  [[nodiscard]] float cost(float squared) const { return strength / 2 * std::log(1 + squared / (scale * scale)); }
  [[nodiscard]] float weight(float squared) const { return strength / (scale * scale + squared); }
  [[nodiscard]] PointResidual residual(int anchor, const Eigen::Vector4f& direction, float value) const {
    return {.direction = direction,
            .value = value,
            .weight = weight(value * value),
            .cost = cost(value * value),
            .anchor = anchor};
  }
};

/// One part of the energy.
class EnergyTerm {
 public:
  virtual ~EnergyTerm() = default;
  virtual void evaluate(const BodyState& body, Residuals& out) = 0;
};

}  // namespace repose::fitting
