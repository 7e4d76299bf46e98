#pragma once

#include <algorithm>
#include <span>

#include "fitting/corrections.h"
#include "fitting/parameters.h"
#include "fitting/rig.h"

namespace repose::fitting {

/// Inverse kinematics. Dragging a limb's joint moves that limb alone; dragging the trunk, a hip or a collar moves the
/// body.
[[nodiscard]] Parameters dragJoint(const ShapedRig& person, const Parameters& start, const Pin& target,
                                   std::span<const Pin> pins);

/// The limb whose angles place a joint.
[[nodiscard]] inline Limb limbMoving(int jointIndex) { return limbOf(std::max(kJointParent[jointIndex], 0)); }

}  // namespace repose::fitting
