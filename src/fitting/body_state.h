#pragma once

#include <span>
#include <vector>

#include "fitting/parameters.h"
#include "fitting/rig.h"

namespace repose::fitting {

/// Some of a person's anchors, and where a pose puts them.
class BodyState {
 public:
  /// Takes those of the first `skinCount` skin anchors that mostly follow one of `bones`.
  BodyState(const ShapedRig& person, int skinCount, std::bitset<kJointCount> bones);

  /// Adds the model's pose-dependent bulges to the skin. They cost more than all the rest and change slowly, so they
  /// stay as set here while the pose moves.
  void bulgeAs(const Parameters& pose);
  void moveTo(const Parameters& pose);

  [[nodiscard]] const ShapedRig& person() const { return person_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] const PosedSkeleton& skeleton() const { return skeleton_; }
  [[nodiscard]] const Eigen::Matrix4f& worldFromRest(int bone) const { return worldFromRest_[bone]; }
  /// The world's angular velocity of a bone for a unit rate of each of its joint's three parameters.
  [[nodiscard]] Eigen::Matrix3d turnAxes(int jointIndex) const;

  [[nodiscard]] int anchorCount() const { return static_cast<int>(anchors_.size()); }
  [[nodiscard]] int firstSkinAnchor() const { return person_.rig.firstSkinAnchor; }
  [[nodiscard]] const Anchor& anchor(int index) const { return anchors_[index]; }
  /// With a fourth value of 1.
  [[nodiscard]] const Eigen::Vector4f& position(int index) const { return positions_[index]; }
  /// Of unit length, with a fourth value of 0. Skin only.
  [[nodiscard]] const Eigen::Vector4f& normal(int index) const { return normals_[index]; }
  [[nodiscard]] float skinReach() const { return skinReach_; }
  [[nodiscard]] float areaPerSkinAnchorM2() const { return areaPerSkinAnchorM2_; }

 private:
  const ShapedRig& person_;
  std::vector<Anchor> anchors_;
  float skinReach_ = 0;
  float areaPerSkinAnchorM2_ = 0;
  Parameters parameters_;
  PosedSkeleton skeleton_;
  std::array<Eigen::Matrix4f, kJointCount> worldFromRest_;
  std::vector<Eigen::Vector4f> positions_;
  std::vector<Eigen::Vector4f> normals_;
};

}  // namespace repose::fitting
