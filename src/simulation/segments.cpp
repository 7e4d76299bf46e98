#include "simulation/segments.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

#include "body/rasterizer.h"

namespace repose {
namespace {

using namespace joint;
using Segments = std::array<Segment, kJointCount>;

/// Cuts the standing body into rods from its back to its front.
void weigh(const BodyModel& model, const Eigen::Matrix3Xf& vertices, const JointVectors& joints, double massKg,
           Segments& segments) {
  constexpr int kCells = 200;
  const Eigen::Vector2d low = vertices.rowwise().minCoeff().head<2>().cast<double>();
  const double cellM = (vertices.rowwise().maxCoeff().head<2>().cast<double>() - low).maxCoeff() / (kCells - 1);
  const Projection grid = Projection::orthographic((Eigen::Scaling(1 / cellM) * Eigen::Translation2d(-low)).matrix());
  const std::array sides = {rasterize(vertices, model.faces, grid, kCells, kCells, SeenFrom::Above),
                            rasterize(vertices, model.faces, grid, kCells, kCells, SeenFrom::Below)};
  std::array<Eigen::Matrix4d, kJointCount> moments;
  moments.fill(Eigen::Matrix4d::Zero());
  double total = 0;
  for (int row = 0; row < kCells; ++row) {
    for (int column = 0; column < kCells; ++column) {
      if (sides[0].face(row, column) < 0) continue;
      const double length = sides[1].z(row, column) - sides[0].z(row, column);
      const Eigen::Vector4d middle = grid.unproject({column, row}, sides[0].z(row, column) + length / 2).homogeneous();
      Eigen::Matrix4d rod = length * middle * middle.transpose();
      rod(2, 2) += length * length * length / 12;
      total += length;
      for (const MeshRaster& side : sides) {
        const auto weights = model.skinWeights.col(model.faces(0, side.face(row, column)));
        for (int j = 0; j < kJointCount; ++j) {
          if (weights[j] > 0) moments[segmentOf(j)] += weights[j] / 2 * rod;
        }
      }
    }
  }
  for (int j = 0; j < kJointCount; ++j) {
    if (segmentOf(j) != j) continue;
    const Eigen::Matrix4d moment = moments[j] * massKg / total;
    const Eigen::Vector3d centre = moment.col(3).hnormalized();
    const Eigen::Matrix3d spread = moment.topLeftCorner<3, 3>() - moment(3, 3) * centre * centre.transpose();
    segments[j] = {moment(3, 3), centre - joints.col(j), spread.trace() * Eigen::Matrix3d::Identity() - spread, {}};
  }
}

/// Evenly spread over the sphere, a direction to a row.
Eigen::MatrixX3f directions(int count) {
  Eigen::MatrixX3f result(count, 3);
  for (int k = 0; k < count; ++k) {
    const double z = 1 - (2 * k + 1.0) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * k;
    result.row(k) = Eigen::Vector3d(std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z)
                        .cast<float>();
  }
  return result;
}

Eigen::Matrix3Xf outlineOf(int j, const BodyModel& model, const Eigen::Matrix3Xf& vertices,
                           const JointVectors& joints) {
  // Flesh folds away in armpit and groin, so upper arms and thighs collide only from this share of their length on.
  constexpr float kFoldShare = 0.45F;
  constexpr int kCornerCount = 48;
  const bool folds = j == LeftShoulder || j == RightShoulder || j == LeftHip || j == RightHip;
  const int child = static_cast<int>(std::ranges::find(kJointParent, j) - kJointParent.begin());
  const Eigen::Vector3f bone = (joints.col(child % kJointCount) - joints.col(j)).cast<float>();
  Eigen::RowVectorXf weights = model.skinWeights.row(j);
  if (child < kJointCount && segmentOf(child) == j) weights += model.skinWeights.row(child);
  // The trunk's joints share their vertices widely.
  const float leastWeight = weights.maxCoeff() * (limbOf(j) == Limb::Trunk ? 0.35F : 0.5F);

  const Eigen::Matrix3Xf local = vertices.colwise() - joints.col(j).cast<float>();
  std::vector<int> own;
  for (int v = 0; v < weights.size(); ++v) {
    if (weights[v] >= leastWeight && (!folds || local.col(v).dot(bone) > kFoldShare * bone.squaredNorm())) {
      own.push_back(v);
    }
  }
  const Eigen::Matrix3Xf points = local(Eigen::placeholders::all, own);
  // Measured in its own extents, a long thin segment gets corners all along it.
  const Eigen::Vector3f extent = points.rowwise().maxCoeff() - points.rowwise().minCoeff();
  const Eigen::MatrixXf reach =
      points.transpose() * (directions(kCornerCount) * extent.cwiseInverse().asDiagonal()).transpose();
  std::vector<Eigen::Index> corners(kCornerCount);
  for (int k = 0; k < kCornerCount; ++k) reach.col(k).maxCoeff(&corners[k]);
  std::ranges::sort(corners);
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  return points(Eigen::placeholders::all, corners);
}

}  // namespace

int segmentOf(int jointIndex) {
  const bool isTip = !std::ranges::contains(kJointParent, jointIndex) && jointIndex != Head;
  return isTip ? kJointParent[jointIndex] : jointIndex;
}

std::vector<int> vertexSegments(const BodyModel& model) {
  std::vector<int> segments(model.vertexCount());
  for (int v = 0; v < model.vertexCount(); ++v) {
    int heaviest = 0;
    model.skinWeights.col(v).maxCoeff(&heaviest);
    segments[v] = segmentOf(heaviest);
  }
  return segments;
}

std::array<Segment, kJointCount> cutIntoSegments(const BodyModel& model, const Betas& betas, double massKg) {
  const Eigen::Matrix3Xf vertices = model.restVertices(betas);
  const JointVectors joints = model.restJoints(betas);
  Segments segments;
  weigh(model, vertices, joints, massKg, segments);
  for (int j = 0; j < kJointCount; ++j) {
    if (segmentOf(j) == j) segments[j].outline = outlineOf(j, model, vertices, joints);
  }
  return segments;
}

}  // namespace repose
