#pragma once

#include <array>
#include <vector>

#include "body/body_model.h"

namespace repose {

/// The part of a body that moves with one joint, in the rest pose's axes and measured from that joint.
struct Segment {
  double massKg = 0;
  Eigen::Vector3d centreOfMass = Eigen::Vector3d::Zero();
  Eigen::Matrix3d inertia = Eigen::Matrix3d::Zero();  ///< About the centre of mass.
  Eigen::Matrix3Xf outline;                           ///< Points whose convex hull is what other segments collide with.
};

/// Fingers and toes are too light to move by themselves, so they belong to the segments of wrists and ankles.
[[nodiscard]] int segmentOf(int jointIndex);
/// The segment that each vertex follows most.
[[nodiscard]] std::vector<int> vertexSegments(const BodyModel& model);

/// Shares `massKg` out by the volume inside the mesh. A joint with no segment of its own gets an empty one.
[[nodiscard]] std::array<Segment, kJointCount> cutIntoSegments(const BodyModel& model, const Betas& betas,
                                                               double massKg);

}  // namespace repose
