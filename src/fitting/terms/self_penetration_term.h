#pragma once

#include "fitting/residuals.h"

namespace repose::fitting {

/// Keeps the balls that fill one part of the body out of those that fill another, beyond what flesh gives.
class SelfPenetrationTerm : public EnergyTerm {
 public:
  SelfPenetrationTerm(const Rig& rig, const Scope& scope, float weight);
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  std::vector<std::array<int, 2>> pairs_;
  float weight_;
};

}  // namespace repose::fitting
