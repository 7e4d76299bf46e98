#pragma once

#include <vector>

#include "fitting/parameters.h"

namespace repose::fitting {

/// How adults lie in bed: a mixture of Student t over the parameters, learned by tools/learn_pose_prior.py.
struct PosePrior {
  struct Component {
    Parameters mean;
    ParameterMatrix precision;  ///< Zero for position, heading and what the solver never moves.
    double baseCost = 0;        ///< At the mean: higher for a rare or loose component.
    double share = 0;
    Posture posture = Posture::Supine;

    [[nodiscard]] Parameters deviation(const Parameters& pose) const;
  };

  static const PosePrior& resting();

  [[nodiscard]] double cost(const Component& component, double squaredDistance) const;
  /// The cost's derivative by half the squared distance.
  [[nodiscard]] double weight(double squaredDistance) const;
  [[nodiscard]] const Component& likeliest(const Parameters& pose) const;

  std::vector<Component> components;
  double freedom = 0;
  double dimensions = 0;
  /// For each arm and leg, poses whose angles in that limb cover the ways that it lies.
  std::array<std::vector<Parameters>, kLimbCount> typicalLimbs;
};

}  // namespace repose::fitting
