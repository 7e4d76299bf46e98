#pragma once

#include "fitting/pose_prior.h"
#include "fitting/residuals.h"

namespace repose::fitting {

/// How unusual the pose is for a person in bed.
class PosePriorTerm : public EnergyTerm {
 public:
  explicit PosePriorTerm(double weight) : weight_(weight) {}
  /// Picks the component of the mixture that judges the poses from now on. A solve keeps to one, so its cost is smooth.
  void settleOn(const Parameters& pose) { component_ = &prior_.likeliest(pose); }
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  const PosePrior& prior_ = PosePrior::resting();
  const PosePrior::Component* component_ = &prior_.components.front();
  double weight_;
};

}  // namespace repose::fitting
