#include "fitting/drag.h"

#include <algorithm>

#include "fitting/pose_problem.h"
#include "fitting/terms/joint_limit_term.h"
#include "fitting/terms/pin_term.h"
#include "fitting/terms/stillness_term.h"

namespace repose::fitting {

Parameters dragJoint(const ShapedRig& person, const Parameters& start, const Pin& target, std::span<const Pin> pins) {
  constexpr float kSlackM = 0.005F;
  // A pointer far out of reach must not overpower the joint limits.
  constexpr double kLimitWeight = 30;
  std::vector<Pin> all(pins.begin(), pins.end());
  std::erase_if(all, [&](const Pin& pin) { return pin.joint == target.joint; });
  all.push_back(target);

  Parameters stiffness = Parameters::Constant(4);
  stiffness.head<3>().setConstant(300);
  for (const int j :
       {joint::Pelvis, joint::Spine1, joint::Spine2, joint::Spine3, joint::LeftCollar, joint::RightCollar}) {
    stiffness.segment<3>(firstParameterOf(j)).setConstant(60);
  }
  PoseProblem problem(person, Scope::of(limbMoving(target.joint)), 0);
  problem.add<PinTerm>(Term::Pins, all, kSlackM, 1);
  problem.add<JointLimitTerm>(Term::JointLimits, kLimitWeight);
  problem.add<StillnessTerm>(Term::PosePrior, start, stiffness);
  return problem.solve(start, {40, 1e-3}).pose;
}

}  // namespace repose::fitting
