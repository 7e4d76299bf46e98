#pragma once

#include <Eigen/Core>
#include <string>

#include "body/skeleton.h"

namespace repose {

enum class Sex { Female, Male, Neutral };
enum class ModelFamily { BuiltIn, Smpl, Smil };

/// Weights of a model's shape components.
using Betas = Eigen::VectorXd;

struct PosedBody {
  Eigen::Matrix3Xf vertices;
  JointVectors joints;
};

/// A body with SMPL's structure. At rest it stands in a T: +x is its left, +y its head, +z its front, in metres.
struct BodyModel {
  std::string name;         ///< For people to read, such as "SMPL female".
  std::string fingerprint;  ///< A hash of the numbers below: parameters mean the same wherever it is the same.
  ModelFamily family = ModelFamily::BuiltIn;
  Sex sex = Sex::Neutral;

  Eigen::Matrix3Xf meanVertices;
  Eigen::Matrix3Xi faces;        ///< Counter-clockwise from outside.
  Eigen::MatrixXf shapeOffsets;  ///< 3V × betas; row 3v + axis.
  /// 207 × 3V, so that one vertex's values lie together; column 3v + axis. Empty if the model has none.
  Eigen::MatrixXf poseOffsets;
  Eigen::Matrix<float, kJointCount, Eigen::Dynamic> skinWeights;  ///< A vertex to a column.
  JointVectors meanJoints;
  Eigen::Matrix<double, 3 * kJointCount, Eigen::Dynamic> jointShapeOffsets;  ///< Row 3j + axis, a beta to a column.

  [[nodiscard]] int vertexCount() const { return static_cast<int>(meanVertices.cols()); }
  [[nodiscard]] int betaCount() const { return static_cast<int>(shapeOffsets.cols()); }

  /// `betas` must have betaCount() values, here and below.
  [[nodiscard]] Eigen::Matrix3Xf restVertices(const Betas& betas) const;
  [[nodiscard]] JointVectors restJoints(const Betas& betas) const;
  [[nodiscard]] PosedBody posed(const Betas& betas, const Pose& pose) const;
};

/// What `BodyModel::poseOffsets` is multiplied by: each joint's rotation minus the identity, by rows.
using PoseFeatures = Eigen::Matrix<float, 9 * (kJointCount - 1), 1>;
[[nodiscard]] PoseFeatures poseFeatures(const Pose& pose);

/// A third of the area of the faces around each vertex, as a vector along their outward normal.
[[nodiscard]] Eigen::Matrix3Xf vertexAreasM2(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces);
/// Outward unit normals, each the area-weighted mean of the faces around its vertex.
[[nodiscard]] Eigen::Matrix3Xf vertexNormals(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces);

}  // namespace repose
