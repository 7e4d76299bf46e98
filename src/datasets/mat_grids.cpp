#include "datasets/mat_grids.h"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace repose {
namespace {

double cellAreaM2(const Projection& grid, Eigen::Index rows, Eigen::Index columns) {
  const Eigen::Vector2d middle((columns - 1) / 2.0, (rows - 1) / 2.0);
  const Eigen::Vector3d origin = grid.unproject(middle, 0);
  const auto side = [&](const Eigen::Vector2d& step) -> Eigen::Vector3d {
    return grid.unproject(middle + step, 0) - origin;
  };
  return side({1, 0}).cross(side({0, 1})).norm();
}

}  // namespace

double cellAreaM2(const MatFrame& mat) { return cellAreaM2(mat.projection, mat.values.rows(), mat.values.cols()); }

MatFrame resampled(const MatFrame& mat, const Projection& grid, int rows, int columns) {
  constexpr double kMostPartsPerSide = 64;
  const double areaRatio = cellAreaM2(mat) / cellAreaM2(grid, rows, columns);
  const Eigen::Matrix3f newFromOld = (grid.matrix() * mat.projection.matrix().inverse()).cast<float>();
  // Each cell is cut into parts of under half a new cell, and each part is shared among the four cells around it.
  const Eigen::Array2f extent = newFromOld.topLeftCorner<2, 2>().colwise().norm() / std::abs(newFromOld(2, 2));
  const Eigen::Array2i parts = (2 * extent).ceil().min(kMostPartsPerSide).max(1).cast<int>();
  const auto share = static_cast<float>(areaRatio / parts.prod());
  Image<float> padded = Image<float>::Zero(rows + 2, columns + 2);
  const auto spread = [&](const Eigen::Array2f& old, float amount) {
    const Eigen::Array2f at = (newFromOld * old.matrix().homogeneous()).hnormalized().array() + 1;
    if (!(at >= 0 && at < Eigen::Array2f(columns + 1, rows + 1)).all()) return;
    const Eigen::Array2i low = at.cast<int>();
    const Eigen::Array2f high = at - low.cast<float>();
    padded.block<2, 2>(low.y(), low.x()) +=
        amount * (Eigen::Vector2f(1 - high.y(), high.y()) * Eigen::RowVector2f(1 - high.x(), high.x())).array();
  };
  for (int row = 0; row < mat.values.rows(); ++row) {
    for (int column = 0; column < mat.values.cols(); ++column) {
      if (!(mat.values(row, column) > 0)) continue;
      for (int part = 0; part < parts.prod(); ++part) {
        const Eigen::Array2f within = Eigen::Array2i(part % parts.x(), part / parts.x()).cast<float>() + 0.5F;
        spread(Eigen::Array2f(column, row) + within / parts.cast<float>() - 0.5F, share * mat.values(row, column));
      }
    }
  }
  return {.values = padded.block(1, 1, rows, columns),
          .kpaPerValue = mat.kpaPerValue,
          .saturation = std::nullopt,
          .projection = grid,
          .source = mat.source};
}

}  // namespace repose
