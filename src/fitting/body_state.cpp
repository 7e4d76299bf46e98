#include "fitting/body_state.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace repose::fitting {

BodyState::BodyState(const ShapedRig& person, int skinCount, std::bitset<kJointCount> bones)
    : person_(person), anchors_(person.anchors.begin(), person.anchors.begin() + firstSkinAnchor()) {
  skinCount = std::min(skinCount, static_cast<int>(person.rig.skinVertices.size()));
  if (skinCount > 0) {
    skinReach_ = person.rig.reach(skinCount);
    areaPerSkinAnchorM2_ = person.rig.skinAreaM2 / skinCount;
  }
  // Grouped by their number of bones, so that the loops over those are predicted.
  for (int boneCount = 1; boneCount <= Anchor::kMostBones; ++boneCount) {
    for (const Anchor& anchor : std::span(person.anchors).subspan(firstSkinAnchor(), skinCount)) {
      if (anchor.boneCount == boneCount && bones[anchor.bones[0]]) anchors_.push_back(anchor);
    }
  }
  positions_.resize(anchors_.size());
  normals_.resize(anchors_.size());
}

void BodyState::bulgeAs(const Parameters& pose) {
  const Rig& rig = person_.rig;
  if (rig.model.poseOffsets.size() == 0) return;
  const PoseFeatures features = poseFeatures(toPose(pose, Eigen::Vector3d::Zero()));
  for (Anchor& anchor : std::span(anchors_).subspan(firstSkinAnchor())) {
    const int vertex = rig.skinVertices[anchor.rigIndex - firstSkinAnchor()];
    anchor.restPosition = person_.anchors[anchor.rigIndex].restPosition;
    for (int axis = 0; axis < 3; ++axis) {
      anchor.restPosition[axis] += features.dot(rig.model.poseOffsets.col(3 * vertex + axis));
    }
  }
}

void BodyState::moveTo(const Parameters& pose) {
  parameters_ = pose;
  skeleton_ = poseSkeleton(person_.restJoints, toPose(pose, person_.restJoints.col(0)));
  for (int j = 0; j < kJointCount; ++j) {
    const Eigen::Matrix3d& turn = skeleton_.worldFromBone[j];
    worldFromRest_[j].setIdentity();
    worldFromRest_[j].topLeftCorner<3, 3>() = turn.cast<float>();
    worldFromRest_[j].col(3).head<3>() = (skeleton_.positions.col(j) - turn * person_.restJoints.col(j)).cast<float>();
  }
  for (std::size_t i = 0; i < anchors_.size(); ++i) {
    const Anchor& anchor = anchors_[i];
    if (anchor.boneCount == 1) {
      positions_[i].noalias() = worldFromRest_[anchor.bones[0]] * anchor.restPosition;
      normals_[i].noalias() = worldFromRest_[anchor.bones[0]] * anchor.restNormal;
      continue;
    }
    Eigen::Matrix4f blend = anchor.weights[0] * worldFromRest_[anchor.bones[0]];
    for (int k = 1; k < anchor.boneCount; ++k) blend += anchor.weights[k] * worldFromRest_[anchor.bones[k]];
    positions_[i].noalias() = blend * anchor.restPosition;
    normals_[i] = (blend * anchor.restNormal).normalized();
  }
}

Eigen::Matrix3d BodyState::turnAxes(int jointIndex) const {
  Eigen::Matrix3d axes;
  if (jointIndex == joint::Pelvis) {
    const double heading = parameters_[kHeading];
    axes << -Eigen::Vector3d::UnitZ(), Eigen::Vector3d(std::cos(heading), -std::sin(heading), 0),
        skeleton_.worldFromBone[0].col(1);
    return axes;
  }
  // The left Jacobian of the rotation group.
  const Eigen::Vector3d axisAngle = parameters_.segment<3>(firstParameterOf(jointIndex));
  const double angle = std::max(axisAngle.norm(), 1e-4);
  axes << 0, -axisAngle.z(), axisAngle.y(), axisAngle.z(), 0, -axisAngle.x(), -axisAngle.y(), axisAngle.x(), 0;
  return skeleton_.worldFromBone[kJointParent[jointIndex]] *
         (Eigen::Matrix3d::Identity() + (1 - std::cos(angle)) / (angle * angle) * axes +
          (angle - std::sin(angle)) / (angle * angle * angle) * axes * axes);
}

}  // namespace repose::fitting
