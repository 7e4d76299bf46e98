#include "body/built_in_joints.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "body/body_library.h"

namespace repose {
namespace {

constexpr std::array kLimbEnds = {joint::LeftFoot, joint::RightFoot, joint::LeftHand, joint::RightHand};
constexpr std::array kHinges = {joint::LeftKnee,  joint::RightKnee,  joint::LeftAnkle, joint::RightAnkle,
                                joint::LeftElbow, joint::RightElbow, joint::LeftWrist, joint::RightWrist};

/// The upright trunk of a mean body, which any two models have in common.
struct Trunk {
  explicit Trunk(const BodyModel& model) : soleY(model.meanVertices.row(1).minCoeff()) {
    heightM = model.meanVertices.row(1).maxCoeff() - soleY;
    // By area, since a mesh may be finer in front.
    const Eigen::VectorXd areas = vertexAreasM2(model.meanVertices, model.faces).row(2).cwiseAbs().cast<double>();
    double sum = 0;
    double total = 0;
    for (int v = 0; v < model.vertexCount(); ++v) {
      const double up = (model.meanVertices(1, v) - soleY) / heightM;
      if (up < 0.5 || up > 0.75) continue;
      sum += areas[v] * model.meanVertices(2, v);
      total += areas[v];
    }
    middleZ = sum / total;
  }
  [[nodiscard]] Eigen::Vector3d origin() const { return {0, soleY, middleZ}; }

  double soleY;
  double heightM = 0;
  double middleZ = 0;
};

}  // namespace

JointVectors stepsToBuiltInJoints(const BodyModel& model) {
  JointVectors steps = JointVectors::Zero();
  if (model.family == ModelFamily::BuiltIn) return steps;
  const BodyModel& builtIn = *builtInBody(model.sex);
  const Trunk own(model);
  const Trunk theirs(builtIn);
  const JointVectors scaled =
      ((builtIn.meanJoints.colwise() - theirs.origin()) * (own.heightM / theirs.heightM)).colwise() + own.origin();
  for (int j = 0; j < kJointCount; ++j) {
    const int parent = kJointParent[j];
    // Limbs rest at other angles in other models, so their hinges count as the same and their ends keep their length.
    if (std::ranges::contains(kLimbEnds, j)) {
      const Eigen::Vector3d bone = model.meanJoints.col(j) - model.meanJoints.col(parent);
      steps.col(j) = bone * ((scaled.col(j) - scaled.col(parent)).norm() / bone.norm() - 1);
    } else if (!std::ranges::contains(kHinges, j)) {
      steps.col(j) = scaled.col(j) - model.meanJoints.col(j);
    }
  }
  return steps;
}

JointVectors steppedJoints(const PosedSkeleton& skeleton, const JointVectors& steps) {
  JointVectors joints = skeleton.positions;
  for (int j = 0; j < kJointCount; ++j)
    joints.col(j) += skeleton.worldFromBone[std::max(kJointParent[j], 0)] * steps.col(j);
  return joints;
}

}  // namespace repose
