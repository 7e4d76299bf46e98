#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>

#include "body/skeleton.h"

namespace repose {

/// The places that are marked on an image, in SLP's order.
namespace mark {
// clang-format off
enum Index : int {
  RightAnkle, RightKnee, RightHip, LeftHip, LeftKnee, LeftAnkle,
  RightWrist, RightElbow, RightShoulder, LeftShoulder, LeftElbow, LeftWrist, Neck, HeadTop
};
// clang-format on
}  // namespace mark

inline constexpr int kMarkCount = 14;
/// The joint that each mark stands for. The top of the head only moves with its joint.
inline constexpr std::array<int, kMarkCount> kMarkJoint = {8, 5, 2, 1, 4, 7, 21, 19, 17, 16, 18, 20, 12, 15};
inline constexpr std::array<int, kMarkCount> kMarkMirror = {5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 6, 12, 13};

struct Keypoint {
  Eigen::Vector2d ray = Eigen::Vector2d::Zero();  ///< (x/z, y/z) in the world, so one mark serves every image.
  bool occluded = false;

  bool operator==(const Keypoint&) const = default;
};

using Keypoints = std::array<std::optional<Keypoint>, kMarkCount>;

}  // namespace repose
