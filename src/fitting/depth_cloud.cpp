#include "fitting/depth_cloud.h"

#include <limits>

#include "fitting/surface_view.h"

namespace repose {

Eigen::Matrix3Xf personPoints(const Sample& sample, std::span<const ErasedDisc> erased, int stride) {
  if (!sample.depth || sample.depth->zM.size() == 0) return {};
  fitting::BedPlane bed;
  const auto points = fitting::SurfaceView::ofCamera(sample, sample.keypoints, erased, bed).skinPoints(stride);
  Eigen::Matrix3Xf result(3, points.size());
  for (int i = 0; i < result.cols(); ++i) result.col(i) = points[i].head<3>();
  return result;
}

Eigen::VectorXf distancesToDepth(const Sample& sample, const Eigen::Matrix3Xf& vertices,
                                 const Eigen::Matrix3Xi& faces) {
  constexpr float kHiddenBehindM = 0.02F;
  constexpr float kGrazing = 0.25F;
  Eigen::VectorXf distances = Eigen::VectorXf::Constant(vertices.cols(), std::numeric_limits<float>::quiet_NaN());
  if (!sample.depth) return distances;
  const auto& [z, projection] = *sample.depth;
  const int rows = static_cast<int>(z.rows());
  const int columns = static_cast<int>(z.cols());
  const Image<float> skinZ = rasterize(vertices, faces, projection, rows, columns).z;
  const Eigen::Matrix3Xf normals = vertexNormals(vertices, faces);
  for (int v = 0; v < vertices.cols(); ++v) {
    const Eigen::Vector3f vertex = vertices.col(v);
    const Eigen::Array2d pixel = projection.project(vertex.cast<double>()).array().round();
    if (!(pixel >= 1 && pixel < Eigen::Array2d(columns - 1, rows - 1)).all()) continue;
    const int column = static_cast<int>(pixel.x());
    const int row = static_cast<int>(pixel.y());
    if (normals.col(v).dot(vertex.normalized()) > -kGrazing || vertex.z() > skinZ(row, column) + kHiddenBehindM)
      continue;
    // The nearest of the points around, so that the skin at an edge is not compared with the bed beside it.
    float nearest = std::numeric_limits<float>::infinity();
    for (int r = row - 1; r <= row + 1; ++r) {
      for (int c = column - 1; c <= column + 1; ++c) {
        if (z(r, c) == 0) continue;
        const Eigen::Vector3f gap = projection.unproject({c, r}, z(r, c)).cast<float>() - vertex;
        if (gap.norm() >= nearest) continue;
        nearest = gap.norm();
        distances[v] = std::max(std::abs(gap.dot(normals.col(v))), nearest - kHiddenBehindM);
      }
    }
  }
  return distances;
}

}  // namespace repose
