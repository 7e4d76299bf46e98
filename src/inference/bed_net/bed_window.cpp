#include "inference/bed_net/bed_window.h"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <algorithm>
#include <utility>

#include "datasets/mat_grids.h"
#include "networks/bed_net/layout.h"

namespace repose {

using namespace networks::bed_net;

namespace {

Eigen::Vector3d axesOf(const BedWindow& window) {
  return window.isTurned ? Eigen::Vector3d(-1, -1, -1) : Eigen::Vector3d(1, 1, -1);
}

/// A far or coarse camera leaves single cells empty, which their neighbours can speak for.
Image<float> withGapsFilled(const Image<float>& heights) {
  Image<float> filled = heights;
  for (int row = 1; row < kRows - 1; ++row) {
    for (int column = 1; column < kColumns - 1; ++column) {
      if (heights(row, column) != kUnknown) continue;
      const auto around = heights.block<3, 3>(row - 1, column - 1);
      const auto known = (around != kUnknown).count();
      if (known >= 5) filled(row, column) = (around != kUnknown).select(around, 0).sum() / static_cast<float>(known);
    }
  }
  return filled;
}

}  // namespace

BedWindow::BedWindow(const Sample& sample) : centre(0, 0, sample.nominalBedZ) {
  if (sample.bedCentre) {
    centre.head<2>() = *sample.bedCentre;
  } else if (const auto& mat = sample.mat) {
    centre = mat->projection.unproject(Eigen::Vector2d(mat->values.cols() - 1, mat->values.rows() - 1) / 2, centre.z());
  }
}

Projection BedWindow::grid() const {
  return Projection::orthographic((Eigen::Translation2d((kColumns - 1) / 2.0, (kRows - 1) / 2.0) *
                                   Eigen::Scaling(axesOf(*this).x() / kCellM) * Eigen::Translation2d(-centre.head<2>()))
                                      .matrix());
}

Eigen::Vector3d BedWindow::inWorld(const Eigen::Vector3d& place) const {
  return centre + axesOf(*this).cwiseProduct(place);
}

Eigen::Vector3d BedWindow::placeOf(const Eigen::Vector3d& point) const {
  return axesOf(*this).cwiseProduct(point - centre);
}

Image<float> BedWindow::heightsOf(const std::optional<DepthFrame>& depth) const {
  Image<float> sums = Image<float>::Zero(kRows, kColumns);
  Image<float> counts = sums;
  if (!depth) return sums + kUnknown;
  const Eigen::Matrix3f rayFromPixel = depth->projection.matrix().inverse().cast<float>();
  const Eigen::Matrix3f cellFromPlane = grid().matrix().cast<float>();
  const Eigen::Index width = depth->zM.cols();
  const Eigen::ArrayXf columns = Eigen::ArrayXf::LinSpaced(width, 0, static_cast<float>(width - 1));
  Eigen::ArrayXf reach(width);
  Eigen::ArrayXf across(width);
  Eigen::ArrayXf along(width);
  for (Eigen::Index row = 0; row < depth->zM.rows(); ++row) {
    const auto ray = [&](int axis) {
      return rayFromPixel(axis, 0) * columns +
             (rayFromPixel(axis, 1) * static_cast<float>(row) + rayFromPixel(axis, 2));
    };
    const auto z = depth->zM.row(row).transpose();
    reach = cellFromPlane(0, 0) * z / ray(2);
    across = reach * ray(0) + (cellFromPlane(0, 2) + 0.5F);
    along = reach * ray(1) + (cellFromPlane(1, 2) + 0.5F);
    for (Eigen::Index i = 0; i < width; ++i) {
      if (!(across[i] >= 0 && across[i] < kColumns && along[i] >= 0 && along[i] < kRows)) continue;
      const float heightM = static_cast<float>(centre.z()) - z[i];
      if (z[i] == 0 || heightM > kCeilingM) continue;
      sums(static_cast<int>(along[i]), static_cast<int>(across[i])) += std::max(heightM, kFloorM);
      ++counts(static_cast<int>(along[i]), static_cast<int>(across[i]));
    }
  }
  return withGapsFilled((counts > 0).select(sums / counts, kUnknown));
}

Image<float> BedWindow::loadsOf(const std::optional<MatFrame>& mat) const {
  if (!mat) return Image<float>::Constant(kRows, kColumns, kUnknown);
  Image<float> loads = resampled(*mat, grid(), kRows, kColumns).values * mat->kpaPerValue.value_or(1);
  const Eigen::Matrix3d matFromCell = mat->projection.matrix() * grid().matrix().inverse();
  const Eigen::Array2d size(mat->values.cols(), mat->values.rows());
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const Eigen::Array2d onMat = (matFromCell * Eigen::Vector3d(column, row, 1)).hnormalized().array() + 0.5;
      if (!(onMat >= 0 && onMat <= size).all()) loads(row, column) = kUnknown;
    }
  }
  return loads;
}

networks::Block blockOf(std::vector<std::int64_t> shape, const std::vector<Image<float>>& images) {
  networks::Block block{.shape = std::move(shape), .values = {}, .coarse = true};
  for (const Image<float>& image : images) block.values.append_range(image.reshaped<Eigen::RowMajor>());
  return block;
}

}  // namespace repose
