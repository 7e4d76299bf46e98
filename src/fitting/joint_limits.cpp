#include "fitting/joint_limits.h"

#include <numbers>

namespace repose {
namespace {

struct Range {
  int joint;
  Eigen::Vector3d lower;
  Eigen::Vector3d upper;
};

JointLimits makeLimits() {
  constexpr double kTurn = 2 * std::numbers::pi;
  // The left side and the middle. Each range holds SLP-3Dfits' checked poses, with room for suppler people.
  const std::array ranges = {
      Range{joint::Pelvis, {-kTurn, -kTurn, -kTurn}, {kTurn, kTurn, kTurn}},
      Range{joint::LeftHip, {-2.3, -1.2, -1.0}, {0.5, 1.5, 1.2}},
      Range{joint::Spine1, {-0.6, -0.4, -0.4}, {1.4, 0.4, 0.4}},
      Range{joint::LeftKnee, {-0.05, -0.1, -0.1}, {2.7, 0.1, 0.1}},
      Range{joint::Spine2, {-0.5, -0.4, -0.4}, {0.7, 0.4, 0.4}},
      Range{joint::LeftAnkle, {-0.6, -0.5, -0.5}, {1.15, 0.5, 0.5}},
      Range{joint::Spine3, {-0.5, -0.4, -0.4}, {0.7, 0.4, 0.4}},
      Range{joint::LeftFoot, {-0.3, -0.1, -0.1}, {0.3, 0.1, 0.1}},
      Range{joint::Neck, {-0.7, -0.8, -0.5}, {0.9, 0.8, 0.5}},
      Range{joint::LeftCollar, {-0.9, -0.9, -0.8}, {0.8, 0.5, 0.8}},
      Range{joint::Head, {-0.6, -0.7, -0.4}, {0.9, 0.7, 0.4}},
      Range{joint::LeftShoulder, {-1.7, -1.7, -1.7}, {1.7, 0.8, 1.6}},
      Range{joint::LeftElbow, {-0.1, -2.75, -0.1}, {0.1, 0.05, 0.1}},
      Range{joint::LeftWrist, {-1.0, -0.5, -1.0}, {1.0, 0.5, 1.0}},
      Range{joint::LeftHand, {-0.1, -0.1, -0.5}, {0.1, 0.1, 0.2}},
  };
  JointLimits limits;
  for (const auto& [j, lower, upper] : ranges) {
    limits.lower.col(kJointMirror[j]) << lower.x(), -upper.y(), -upper.z();
    limits.upper.col(kJointMirror[j]) << upper.x(), -lower.y(), -lower.z();
    limits.lower.col(j) = lower;
    limits.upper.col(j) = upper;
  }
  return limits;
}

}  // namespace

const JointLimits& jointLimits() {
  static const JointLimits kLimits = makeLimits();
  return kLimits;
}

}  // namespace repose
