#include "body/skeleton.h"

#include <Eigen/Geometry>
#include <cmath>

namespace repose {

Limb limbOf(int jointIndex) {
  for (int j = jointIndex; j > 0; j = kJointParent[j]) {
    if (j == joint::Neck) return Limb::Head;
    if (j == joint::LeftCollar) return Limb::LeftArm;
    if (j == joint::RightCollar) return Limb::RightArm;
    if (j == joint::LeftHip) return Limb::LeftLeg;
    if (j == joint::RightHip) return Limb::RightLeg;
  }
  return Limb::Trunk;
}

Side sideOf(int jointIndex) {
  if (kJointMirror[jointIndex] == jointIndex) return Side::Middle;
  return kJointMirror[jointIndex] > jointIndex ? Side::Left : Side::Right;
}

Posture postureOf(const Pose& pose) {
  // The camera looks down, so the world's z is the way down. A person lying on their side often has the pelvis
  // rolled well short of a right angle, so the sides get the wider share.
  constexpr double kSideShare = 1.5;
  const Eigen::Vector3d downInPelvis = rotationFromAxisAngle(pose.rotations.col(joint::Pelvis)).row(2);
  if (kSideShare * std::abs(downInPelvis.x()) > std::abs(downInPelvis.z())) {
    return downInPelvis.x() > 0 ? Posture::Left : Posture::Right;
  }
  return downInPelvis.z() > 0 ? Posture::Prone : Posture::Supine;
}

Eigen::Matrix3d rotationFromAxisAngle(const Eigen::Vector3d& axisAngle) {
  const double angle = axisAngle.norm();
  return angle == 0 ? Eigen::Matrix3d::Identity() : Eigen::AngleAxisd(angle, axisAngle / angle).toRotationMatrix();
}

Eigen::Vector3d axisAngleFromRotation(const Eigen::Matrix3d& rotation) {
  const Eigen::AngleAxisd turn(rotation);
  return turn.angle() * turn.axis();
}

Pose mirrored(const Pose& pose) {
  Pose result = pose;
  for (int j = 0; j < kJointCount; ++j) {
    result.rotations.col(j) = pose.rotations.col(kJointMirror[j]).cwiseProduct(Eigen::Vector3d(1, -1, -1));
  }
  return result;
}

PosedSkeleton poseSkeleton(const JointVectors& restJoints, const Pose& pose) {
  PosedSkeleton posed;
  posed.worldFromBone[0] = rotationFromAxisAngle(pose.rotations.col(0));
  posed.positions.col(0) = restJoints.col(0) + pose.translation;
  for (int j = 1; j < kJointCount; ++j) {
    const int parent = kJointParent[j];
    const Eigen::Matrix3d& worldFromParent = posed.worldFromBone[parent];
    posed.positions.col(j) =
        posed.positions.col(parent) + worldFromParent * (restJoints.col(j) - restJoints.col(parent));
    posed.worldFromBone[j] = worldFromParent * rotationFromAxisAngle(pose.rotations.col(j));
  }
  return posed;
}

}  // namespace repose
