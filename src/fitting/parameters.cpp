#include "fitting/parameters.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "fitting/joint_limits.h"

namespace repose::fitting {
namespace {

const Eigen::DiagonalMatrix<double, 3> kWorldFromBed(1, -1, -1);

Scope makeScope(Limb limb, std::initializer_list<int> heldJoints = {}) {
  constexpr double kLeastRange = 0.75;
  const JointVectors range = jointLimits().upper - jointLimits().lower;
  Scope scope;
  scope.drivers.fill(-1);
  if (limb == Limb::Trunk) scope.parameters = {0, 1, 2};
  for (int j = 0; j < kJointCount; ++j) {
    if (limb != Limb::Trunk && limbOf(j) != limb) continue;
    scope.bones.set(j);
    if (std::ranges::contains(heldJoints, j) || range.col(j).maxCoeff() <= kLeastRange) {
      scope.drivers[j] = scope.drivers[kJointParent[j]];
      continue;
    }
    scope.drivers[j] = static_cast<int>(scope.joints.size());
    scope.joints.push_back(j);
    for (int axis = 0; axis < 3; ++axis) {
      if (range(axis, j) > kLeastRange) scope.parameters.push_back(firstParameterOf(j) + axis);
    }
  }
  return scope;
}

}  // namespace

Parameters toParameters(const Pose& pose, const Eigen::Vector3d& restPelvis) {
  Parameters parameters;
  parameters << restPelvis + pose.translation, pose.rotations.reshaped();
  const Eigen::Matrix3d onBed = kWorldFromBed * rotationFromAxisAngle(pose.rotations.col(0));
  parameters[kHeading] = std::atan2(-onBed(0, 1), onBed(1, 1));
  parameters[kPitch] = std::asin(std::clamp(onBed(2, 1), -1.0, 1.0));
  parameters[kRoll] = std::atan2(-onBed(2, 0), onBed(2, 2));
  return parameters;
}

Pose toPose(const Parameters& parameters, const Eigen::Vector3d& restPelvis) {
  Pose pose{JointVectors::Map(parameters.data() + 3), parameters.head<3>() - restPelvis};
  const Eigen::Quaterniond onBed = Eigen::AngleAxisd(parameters[kHeading], Eigen::Vector3d::UnitZ()) *
                                   Eigen::AngleAxisd(parameters[kPitch], Eigen::Vector3d::UnitX()) *
                                   Eigen::AngleAxisd(parameters[kRoll], Eigen::Vector3d::UnitY());
  pose.rotations.col(0) = axisAngleFromRotation(kWorldFromBed * onBed.toRotationMatrix());
  return pose;
}

const Scope& Scope::wholeBody() { return of(Limb::Trunk); }

const Scope& Scope::largeJoints() {
  static const Scope kScope = makeScope(Limb::Trunk, {joint::LeftAnkle, joint::RightAnkle, joint::LeftWrist,
                                                      joint::RightWrist, joint::Head, joint::Spine2, joint::Spine3});
  return kScope;
}

const Scope& Scope::of(Limb limb) {
  static const auto kScopes = [] {
    std::array<Scope, kLimbCount> scopes;
    for (int i = 0; i < kLimbCount; ++i) scopes[i] = makeScope(static_cast<Limb>(i));
    return scopes;
  }();
  return kScopes[static_cast<int>(limb)];
}

Parameters withLimb(Parameters target, Limb limb, const Parameters& source) {
  for (int j = 1; j < kJointCount; ++j) {
    if (limbOf(j) == limb) target.segment<3>(firstParameterOf(j)) = source.segment<3>(firstParameterOf(j));
  }
  return target;
}

}  // namespace repose::fitting
