#pragma once

#include <memory>
#include <vector>

#include "simulation/segments.h"

struct mjModel_;  // NOLINT(readability-identifier-naming)
struct mjData_;   // NOLINT(readability-identifier-naming)

namespace repose {

/// A person's segments, jointed, as MuJoCo knows them. Any number of Ragdolls may share it across threads.
class RagdollModel {
 public:
  /// `muscleTone` scales the stiffness of every joint.
  RagdollModel(const std::array<Segment, kJointCount>& segments, const JointVectors& restJoints, double muscleTone);

 private:
  friend class Ragdoll;
  std::shared_ptr<mjModel_> model_;
  std::array<int, kJointCount> bodies_{};
  Eigen::Vector3d restPelvis_;
  double muscleTone_;
};

/// A force and its moment about a segment's joint, in the world's axes.
struct Wrench {
  Eigen::Vector3f forceN = Eigen::Vector3f::Zero();
  Eigen::Vector3f momentNm = Eigen::Vector3f::Zero();
};

/// Where one segment presses on another. Each touch is given once for each of the two.
struct Touch {
  int segment;
  int other;
  Eigen::Vector3d place;
  Eigen::Vector3d forceN;  ///< On `segment`.
  double overlapM;
};

/// A body that falls toward +z, and whose segments collide with each other. What it lands on is the caller's.
class Ragdoll {
 public:
  static constexpr double kStepS = 0.01;

  explicit Ragdoll(const RagdollModel& model);

  /// At rest in this pose.
  void place(const Pose& pose);
  /// The joints pull toward `intended`, and stay within their limits.
  void step(const std::array<Wrench, kJointCount>& loads, const JointVectors& intended);

  [[nodiscard]] Pose pose() const;
  /// As of the last place(), or the start of the last step.
  [[nodiscard]] std::vector<Touch> touches() const;

 private:
  const RagdollModel& model_;
  std::shared_ptr<mjData_> data_;
};

}  // namespace repose
