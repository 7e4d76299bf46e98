#pragma once

#include "fitting/residuals.h"

namespace repose::fitting {

/// Holds each parameter near its value in another pose.
class StillnessTerm : public EnergyTerm {
 public:
  StillnessTerm(const Parameters& held, const Parameters& stiffness) : held_(held), stiffness_(stiffness) {}

  void evaluate(const BodyState& body, Residuals& out) override {
    for (int i = 0; i < kParameterCount; ++i) out.addSpring(i, body.parameters()[i] - held_[i], stiffness_[i]);
  }

 private:
  Parameters held_;
  Parameters stiffness_;
};

}  // namespace repose::fitting
