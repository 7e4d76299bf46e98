#pragma once

#include <optional>

#include "simulation/pose_source.h"
#include "simulation/settling.h"

namespace repose {

/// How a person is put to bed. It stays the same when a pose is redrawn, so that redraws skew no share.
struct Arrangement {
  Arrangement(const SimulationSettings& settings, Random random);

  /// Joint angles that suit it.
  [[nodiscard]] Pose drawPose(const PoseSource& source, int refused, Random& random) const;
  /// Whether a drawn pose is worth settling: clearly of its posture, with no limb under the trunk or deep in the bed.
  [[nodiscard]] bool isPromising(const Pose& pose, const JointVectors& restJoints) const;
  /// Whether a settled pose still is what was meant.
  [[nodiscard]] bool describes(const Pose& pose) const;

  Posture posture = Posture::Supine;
  double raiseDeg = 0;
  double wedgeDeg = 0;
  double pillowM = 0;
  double kneePillowM = 0;
};

/// Moves `pose` to a place on the bed, and raises the bed and lays its pillows to suit. None if it does not fit there.
[[nodiscard]] std::optional<Pose> putToBed(const PhysicalBody& person, Pose pose, const Arrangement& arrangement,
                                           const SimulationSettings::Poses& settings, Random& random, Bed& bed);

/// A pillow for the head of a body in the bed frame, with its edge at the neck.
void addHeadPillow(const JointVectors& flatJoints, double thicknessM, Random& random, Bed& bed);

}  // namespace repose
