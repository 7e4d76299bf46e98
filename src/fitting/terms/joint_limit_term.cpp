#include "fitting/terms/joint_limit_term.h"

#include <algorithm>

#include "fitting/joint_limits.h"

namespace repose::fitting {

void JointLimitTerm::evaluate(const BodyState& body, Residuals& out) {
  constexpr double kStiffness = 3000;
  const JointLimits& limits = jointLimits();
  for (int i = 3; i < limits.lower.size(); ++i) {
    const double angle = body.parameters()[3 + i];
    const double excess = angle - std::clamp(angle, limits.lower(i), limits.upper(i));
    if (excess != 0) out.addSpring(3 + i, excess, weight_ * kStiffness);
  }
}

}  // namespace repose::fitting
