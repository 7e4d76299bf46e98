#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

#include "body/body_model.h"
#include "datasets/keypoints.h"

namespace repose::fitting {

/// A point that the skeleton carries.
struct Anchor {
  static constexpr int kMostBones = 4;

  Eigen::Vector4f restPosition = Eigen::Vector4f::UnitW();
  Eigen::Vector4f restNormal = Eigen::Vector4f::Zero();
  std::array<float, kMostBones> weights{1};
  std::array<std::uint8_t, kMostBones> bones{};  ///< The heaviest first.
  int boneCount = 1;
  int rigIndex = 0;
  float curvature = 0;  ///< Of the skin around it, per metre.
};

/// Every list of anchors starts with the joints and the marks, then has the balls, then some of the skin.
constexpr int jointAnchor(int jointIndex) { return jointIndex; }
constexpr int markAnchor(int markIndex) { return kJointCount + markIndex; }
inline constexpr int kFirstBallAnchor = kJointCount + kMarkCount;

/// Where people put each mark, measured from its joint in the rest pose.
using MarkOffsets = Eigen::Matrix<double, 3, kMarkCount>;

/// What the fitter needs of a body model, found from its geometry alone.
struct Rig {
  static constexpr int kMostSkinAnchors = 2400;

  explicit Rig(const BodyModel& bodyModel);

  /// How far the skin reaches from each of the first `count` skin anchors before another is nearer.
  [[nodiscard]] float reach(int count) const;

  const BodyModel& model;
  JointVectors toBuiltInJoints;
  std::vector<Anchor> anchors;   ///< At the mean shape. However many skin anchors are taken, they are evenly spread.
  Eigen::MatrixXf shapeOffsets;  ///< Row 3 × anchor + axis.
  int firstSkinAnchor = 0;
  std::vector<int> skinVertices;
  float skinAreaM2 = 0;
  /// Balls fill the body's inside and stand for it in collisions. Each touches the skin at these two vertices.
  struct Ball {
    std::array<int, 2> vertices;
    float radius;
  };
  std::vector<Ball> balls;
  std::vector<std::array<int, 2>> collidingBalls;
};

/// A rig in one person's shape.
struct ShapedRig {
  ShapedRig(const Rig& meanRig, const Betas& shape, const MarkOffsets& markOffsets);

  const Rig& rig;
  Betas betas;
  JointVectors restJoints;
  std::vector<Anchor> anchors;
  std::vector<float> ballRadii;
};

}  // namespace repose::fitting
