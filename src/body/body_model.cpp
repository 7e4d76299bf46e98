#include "body/body_model.h"

#include <Eigen/Geometry>

#include "core/error.h"

namespace repose {
namespace {

void requireBetas(const BodyModel& model, const Betas& betas) {
  if (betas.size() != model.betaCount()) {
    throw Error("{} has {} shape values, but {} were given", model.name, model.betaCount(), betas.size());
  }
}

}  // namespace

Eigen::Matrix3Xf BodyModel::restVertices(const Betas& betas) const {
  requireBetas(*this, betas);
  Eigen::Matrix3Xf vertices = meanVertices;
  Eigen::VectorXf::Map(vertices.data(), vertices.size()).noalias() += shapeOffsets * betas.cast<float>();
  return vertices;
}

JointVectors BodyModel::restJoints(const Betas& betas) const {
  requireBetas(*this, betas);
  const Eigen::VectorXd offsets = jointShapeOffsets * betas;
  return meanJoints + JointVectors::Map(offsets.data());
}

PosedBody BodyModel::posed(const Betas& betas, const Pose& pose) const {
  const JointVectors rest = restJoints(betas);
  const PosedSkeleton skeleton = poseSkeleton(rest, pose);
  PosedBody body{restVertices(betas), skeleton.positions};
  if (poseOffsets.size() > 0) {
    Eigen::VectorXf::Map(body.vertices.data(), body.vertices.size()).noalias() +=
        poseOffsets.transpose() * poseFeatures(pose);
  }
  std::array<Eigen::Matrix<float, 3, 4>, kJointCount> worldFromRest;
  for (int j = 0; j < kJointCount; ++j) {
    const Eigen::Matrix3d& turn = skeleton.worldFromBone[j];
    worldFromRest[j] << turn.cast<float>(), (skeleton.positions.col(j) - turn * rest.col(j)).cast<float>();
  }
  for (int v = 0; v < vertexCount(); ++v) {
    Eigen::Matrix<float, 3, 4> blend = Eigen::Matrix<float, 3, 4>::Zero();
    for (int j = 0; j < kJointCount; ++j) {
      if (skinWeights(j, v) != 0) blend += skinWeights(j, v) * worldFromRest[j];
    }
    body.vertices.col(v) = (blend.leftCols<3>() * body.vertices.col(v) + blend.col(3)).eval();
  }
  return body;
}

PoseFeatures poseFeatures(const Pose& pose) {
  PoseFeatures features;
  for (int j = 1; j < kJointCount; ++j) {
    const Eigen::Matrix3d bend = rotationFromAxisAngle(pose.rotations.col(j)) - Eigen::Matrix3d::Identity();
    Eigen::Matrix3f::Map(features.data() + 9 * (j - 1)) = bend.transpose().cast<float>();
  }
  return features;
}

Eigen::Matrix3Xf vertexAreasM2(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces) {
  Eigen::Matrix3Xf areas = Eigen::Matrix3Xf::Zero(3, vertices.cols());
  for (const auto& face : faces.colwise()) {
    const Eigen::Vector3f origin = vertices.col(face[0]);
    const Eigen::Vector3f third = (vertices.col(face[1]) - origin).cross(vertices.col(face[2]) - origin) / 6;
    for (int corner = 0; corner < 3; ++corner) areas.col(face[corner]) += third;
  }
  return areas;
}

Eigen::Matrix3Xf vertexNormals(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces) {
  Eigen::Matrix3Xf normals = vertexAreasM2(vertices, faces);
  for (auto normal : normals.colwise()) normal.normalize();
  return normals;
}

}  // namespace repose
