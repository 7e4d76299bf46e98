#pragma once

#include <variant>
#include <vector>

#include "study/records.h"

/// What a reviewer can do to one pose. Each is one undo step, and refits the pose unless it says otherwise.
namespace repose::edit {

/// Holds a joint in place until it is unpinned.
struct PinJoint {
  Pin pin;
  std::optional<Pose> start;  ///< Where the drag left the body.
};

struct Unpin {
  std::optional<int> joint;  ///< Absent: all.
};

/// Adds, moves or removes a mark. A pose with no result is fitted as soon as it has enough marks.
struct SetKeypoint {
  int mark = 0;
  std::optional<Keypoint> keypoint;  ///< Absent: removes it.
};

/// Goes back to the dataset's marks.
struct ResetKeypoints {};

enum class Sides { All, Arms, Legs };
/// Exchanges left and right marks and pins.
struct SwapSides {
  Sides sides = Sides::All;
};

/// One stroke of the brush.
struct EraseDepth {
  std::vector<ErasedDisc> discs;
};

/// Brings back every erased point.
struct RestoreDepth {};

struct Mirrored {};
/// Starts again from a typical pose, from the mirror image, or from another pose's result. Pins on the restarted part
/// stay.
struct Restart {
  std::variant<Posture, Mirrored, PoseId> from;
  std::optional<Limb> limb;  ///< Absent: the whole body.
};

/// Takes one of ReviewSession::alternatives as it is.
struct ChooseAlternative {
  Pose pose;
};

/// Sets one joint's axis-angle, within its limits. Nothing else moves.
struct SetJointAngles {
  int joint = 0;
  Eigen::Vector3d rotation = Eigen::Vector3d::Zero();
};

/// Gives the person a new shape, and refits this pose and those of their others that are neither accepted nor
/// hand-edited. An inference has a shape of its own, so there only this pose changes.
struct SetShape {
  Betas betas;
};

/// Replaces the person's overrides, solves their shape again, and refits as SetShape does. Among inferences it
/// infers this pose's shape again, and leaves the fits and their shape alone.
struct SetPhysique {
  Physique overrides;
};

struct SetWeights {
  PerTerm weights = PerTerm::filled(1);  ///< The default resets them.
};

/// Refines the pose with the person's current shape, or fits it if it has no result. An inference keeps its own shape.
struct Refit {};

/// Makes an earlier version's body and corrections current, as they were.
struct Restore {
  std::int64_t version = 0;
};

}  // namespace repose::edit

namespace repose {

using Edit =
    std::variant<edit::PinJoint, edit::Unpin, edit::SetKeypoint, edit::ResetKeypoints, edit::SwapSides,
                 edit::EraseDepth, edit::RestoreDepth, edit::Restart, edit::ChooseAlternative, edit::SetJointAngles,
                 edit::SetShape, edit::SetPhysique, edit::SetWeights, edit::Refit, edit::Restore>;

}  // namespace repose
