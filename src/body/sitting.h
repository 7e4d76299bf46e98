#pragma once

#include "body/skeleton.h"

namespace repose {

/// Turns a joint about an axis of its parent, or the pelvis about one of the world.
void turnJoint(Pose& pose, int jointIndex, const Eigen::Vector3d& axisAngle);

/// Lifts the trunk of someone supine whose head points to -y, and leaves their legs where they are.
void sitUp(Pose& pose, double angle);

}  // namespace repose
