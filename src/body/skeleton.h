#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <string_view>

namespace repose {

/// SMPL's joints in SMPL's order. Left and right are the person's own.
namespace joint {
// clang-format off
enum Index : int {
  Pelvis, LeftHip, RightHip, Spine1, LeftKnee, RightKnee, Spine2, LeftAnkle, RightAnkle, Spine3, LeftFoot, RightFoot,
  Neck, LeftCollar, RightCollar, Head, LeftShoulder, RightShoulder, LeftElbow, RightElbow, LeftWrist, RightWrist,
  LeftHand, RightHand
};
// clang-format on
}  // namespace joint

inline constexpr int kJointCount = 24;
inline constexpr std::array<int, kJointCount> kJointParent = {-1, 0, 0, 0,  1,  2,  3,  4,  5,  6,  7,  8,
                                                              9,  9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21};
/// The same joint on the other side of the body.
inline constexpr std::array<int, kJointCount> kJointMirror = {0,  2,  1,  3,  5,  4,  6,  8,  7,  9,  11, 10,
                                                              12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22};
/// As smplx names them. For files; the window has its own translated names.
inline constexpr std::array<std::string_view, kJointCount> kJointNames = {
    "pelvis",     "left_hip",    "right_hip",    "spine1",      "left_knee",     "right_knee",
    "spine2",     "left_ankle",  "right_ankle",  "spine3",      "left_foot",     "right_foot",
    "neck",       "left_collar", "right_collar", "head",        "left_shoulder", "right_shoulder",
    "left_elbow", "right_elbow", "left_wrist",   "right_wrist", "left_hand",     "right_hand"};

enum class Limb { Trunk, Head, LeftArm, RightArm, LeftLeg, RightLeg };
inline constexpr int kLimbCount = 6;
enum class Side { Middle, Left, Right };

/// The limb that turns with a joint.
[[nodiscard]] Limb limbOf(int jointIndex);
[[nodiscard]] Side sideOf(int jointIndex);

/// Three values for each joint, a joint to a column.
using JointVectors = Eigen::Matrix<double, 3, kJointCount>;

/// As in smplx: the body turns about its rest pelvis, then moves by `translation`.
struct Pose {
  JointVectors rotations =
      JointVectors::Zero();  ///< Axis-angle, each against its parent; the pelvis against the world.
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();

  bool operator==(const Pose&) const = default;
};

/// Left and right name the side that the person lies on.
enum class Posture { Supine, Left, Right, Prone };
[[nodiscard]] Posture postureOf(const Pose& pose);

[[nodiscard]] Eigen::Matrix3d rotationFromAxisAngle(const Eigen::Vector3d& axisAngle);
[[nodiscard]] Eigen::Vector3d axisAngleFromRotation(const Eigen::Matrix3d& rotation);

/// The pose with left and right exchanged: its reflection across the bed's long axis, in the same place.
[[nodiscard]] Pose mirrored(const Pose& pose);

/// A skeleton in a pose.
struct PosedSkeleton {
  JointVectors positions;
  std::array<Eigen::Matrix3d, kJointCount> worldFromBone;
};
[[nodiscard]] PosedSkeleton poseSkeleton(const JointVectors& restJoints, const Pose& pose);

}  // namespace repose
