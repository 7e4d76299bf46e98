#include "body/sitting.h"

namespace repose {

void turnJoint(Pose& pose, int jointIndex, const Eigen::Vector3d& axisAngle) {
  auto rotation = pose.rotations.col(jointIndex);
  rotation = axisAngleFromRotation(rotationFromAxisAngle(axisAngle) * rotationFromAxisAngle(rotation));
}

void sitUp(Pose& pose, double angle) {
  constexpr double kShareOfHips = 0.7;
  turnJoint(pose, joint::Pelvis, {kShareOfHips * angle, 0, 0});
  for (const int hip : {joint::LeftHip, joint::RightHip}) turnJoint(pose, hip, {-kShareOfHips * angle, 0, 0});
  turnJoint(pose, joint::Spine1, {(1 - kShareOfHips) * angle, 0, 0});
}

}  // namespace repose
