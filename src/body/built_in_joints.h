#pragma once

#include "body/body_model.h"

namespace repose {

/// Models with one skeleton still put its joints at different places under the skin. This gives, in the rest pose, the
/// step from each of `model`'s joints to where the built-in body of the same build would have it. Each step turns with
/// the joint's parent.
[[nodiscard]] JointVectors stepsToBuiltInJoints(const BodyModel& model);

/// The posed joints after those steps.
[[nodiscard]] JointVectors steppedJoints(const PosedSkeleton& skeleton, const JointVectors& steps);

}  // namespace repose
