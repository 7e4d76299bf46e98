#pragma once

#include "fitting/residuals.h"

namespace repose::fitting {

/// A stiff spring on each angle that is out of its range.
class JointLimitTerm : public EnergyTerm {
 public:
  explicit JointLimitTerm(double weight) : weight_(weight) {}
  void evaluate(const BodyState& body, Residuals& out) override;

 private:
  double weight_;
};

}  // namespace repose::fitting
