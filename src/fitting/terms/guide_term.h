#pragma once

#include "fitting/guide.h"
#include "fitting/residuals.h"

namespace repose::fitting {

/// Draws each joint to whichever of a network's guesses suits it best, as firmly as the network was sure.
class GuideTerm : public EnergyTerm {
 public:
  GuideTerm(const Guide& guide, const Scope& scope, float weight) : guide_(guide), scope_(scope), weight_(weight) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  const Guide& guide_;
  const Scope& scope_;
  float weight_;
};

/// From a joint of the body to the place that the guide speaks of.
[[nodiscard]] Eigen::Vector4f stepToGuide(const Guide& guide, const BodyState& body, int jointIndex);

/// By the guide alone, the chance that no joint of each limb is far from where `body` has it.
[[nodiscard]] std::array<double, kLimbCount> confidenceByGuide(const Guide& guide, const BodyState& body);

}  // namespace repose::fitting
