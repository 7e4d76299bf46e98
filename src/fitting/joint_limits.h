#pragma once

#include "body/skeleton.h"

namespace repose {

/// The range of each axis-angle component, in radians. The pelvis is free.
struct JointLimits {
  JointVectors lower;
  JointVectors upper;
};
[[nodiscard]] const JointLimits& jointLimits();

}  // namespace repose
