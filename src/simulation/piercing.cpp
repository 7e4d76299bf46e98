#include "simulation/piercing.h"

#include <Eigen/Geometry>
#include <limits>
#include <utility>
#include <vector>

#include "core/image.h"

namespace repose {

bool pierces(const Eigen::Matrix3Xf& points, const PaintedMesh& cover) {
  if (points.cols() == 0) return false;
  // The points of each cell of a grid form a linked list.
  constexpr float kCellsPerM = 100;
  const Eigen::Array2f origin = points.topRows<2>().rowwise().minCoeff();
  const auto cellsOf = [&](const Eigen::Matrix3Xf& places) -> Eigen::Array2Xi {
    return ((places.topRows<2>().array().colwise() - origin) * kCellsPerM + 1).max(0).cast<int>();
  };
  const Eigen::Array2Xi pointCells = cellsOf(points);
  const Eigen::Array2i lastCell = pointCells.rowwise().maxCoeff();
  Image<int> first = Image<int>::Constant(lastCell.y() + 1, lastCell.x() + 1, -1);
  std::vector<int> next(points.cols());
  for (int p = 0; p < points.cols(); ++p) next[p] = std::exchange(first(pointCells(1, p), pointCells(0, p)), p);

  constexpr float kNoCover = std::numeric_limits<float>::infinity();
  Eigen::ArrayXf coverZ = Eigen::ArrayXf::Constant(points.cols(), kNoCover);
  const Eigen::Array2Xi cells = cellsOf(cover.vertices);
  for (const auto& face : cover.faces.colwise()) {
    const Eigen::Array2i low = cells.col(face[0]).min(cells.col(face[1])).min(cells.col(face[2])).max(1);
    const Eigen::Array2i high = cells.col(face[0]).max(cells.col(face[1])).max(cells.col(face[2])).min(lastCell);
    for (int row = low.y(); row <= high.y(); ++row) {
      for (int column = low.x(); column <= high.x(); ++column) {
        for (int p = first(row, column); p >= 0; p = next[p]) {
          const Eigen::Vector3f a = cover.vertices.col(face[0]) - points.col(p);
          const Eigen::Vector3f b = cover.vertices.col(face[1]) - points.col(p);
          const Eigen::Vector3f c = cover.vertices.col(face[2]) - points.col(p);
          const Eigen::Vector3f areas(b.cross(c).z(), c.cross(a).z(), a.cross(b).z());
          if ((areas.minCoeff() < 0) == (areas.maxCoeff() > 0)) continue;
          coverZ[p] = std::min(coverZ[p], areas.dot(Eigen::Vector3f(a.z(), b.z(), c.z())) / areas.sum());
        }
      }
    }
  }
  return (coverZ > 0 && coverZ < kNoCover).any();
}

}  // namespace repose
