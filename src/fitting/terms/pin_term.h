#pragma once

#include <span>

#include "fitting/corrections.h"
#include "fitting/residuals.h"

namespace repose::fitting {

/// Holds joints where a person put them. It is not robust: a pin is never an outlier.
class PinTerm : public EnergyTerm {
 public:
  PinTerm(std::span<const Pin> pins, float slackM, float weight)
      : pins_(pins), stiffness_(weight / (slackM * slackM)) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  std::span<const Pin> pins_;
  float stiffness_;
};

/// How far a joint at `position` is from its pin, in the directions that the pin holds.
[[nodiscard]] double distanceFromPin(const Pin& pin, const Eigen::Vector3d& position);

}  // namespace repose::fitting
