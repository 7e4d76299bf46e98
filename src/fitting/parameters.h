#pragma once

#include <Eigen/Core>
#include <bitset>
#include <vector>

#include "body/skeleton.h"

namespace repose::fitting {

/// A pose as the solver moves it: the pelvis's position; its heading, pitch and roll on the bed, all zero for a supine
/// person with the head up the image; then the axis-angles of the other joints. Unlike an axis-angle, the three angles
/// are smooth across all lying postures and keep the heading apart from what the pose prior judges.
inline constexpr int kParameterCount = 3 + 3 * kJointCount;
using Parameters = Eigen::Matrix<double, kParameterCount, 1>;
using ParameterMatrix = Eigen::Matrix<double, kParameterCount, kParameterCount>;
inline constexpr int kHeading = 3;
inline constexpr int kPitch = 4;
inline constexpr int kRoll = 5;

constexpr int firstParameterOf(int jointIndex) { return 3 + 3 * jointIndex; }

[[nodiscard]] Parameters toParameters(const Pose& pose, const Eigen::Vector3d& restPelvis);
[[nodiscard]] Pose toPose(const Parameters& parameters, const Eigen::Vector3d& restPelvis);

/// What a solve may move.
struct Scope {
  std::bitset<kJointCount> bones;  ///< With a bone, all that hang from it.
  std::vector<int> parameters;     ///< Ascending. Hinges have one; fingers and toes, too small to see, have none.
  std::vector<int> joints;         ///< Those with a parameter, ascending.
  /// For each bone, the place in `joints` of the nearest joint that turns it, or -1.
  std::array<int, kJointCount> drivers{};

  static const Scope& wholeBody();
  /// Without the joints that keypoints say next to nothing about.
  static const Scope& largeJoints();
  /// The trunk stands for the whole body.
  static const Scope& of(Limb limb);
};

/// `target` with the limb's angles taken from `source`.
[[nodiscard]] Parameters withLimb(Parameters target, Limb limb, const Parameters& source);

}  // namespace repose::fitting
