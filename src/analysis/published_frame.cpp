#include "analysis/published_frame.h"

#include "datasets/slp_layout.h"
#include "networks/published/layout.h"

namespace repose {
namespace {

using namespace networks::published;

double cellM() { return slp::bedDistance(slp::kDanaLab) * slp::kPixelsPerCell / slp::kDepthFocalPx; }

/// From the cells of SLP's mat to an image that is resized from `size` of them, starting at `first`.
Eigen::Affine2d resizedFromCells(const Eigen::Vector2d& first, const Eigen::Array2d& size, int rows, int columns) {
  return Eigen::Scaling(Eigen::Vector2d(Eigen::Array2d(columns - 1, rows - 1) / (size - 1))) *
         Eigen::Translation2d(-first);
}

template <typename Derived>
Eigen::Vector3d middleOf(const Eigen::DenseBase<Derived>& image, const Projection& projection, double z) {
  return projection.unproject(Eigen::Vector2d(image.cols() - 1, image.rows() - 1) / 2, z);
}

}  // namespace

PublishedFrame::PublishedFrame(const Sample& sample)
    : isAuthors_(sample.depth && sample.depth->zM.rows() == kDepthRows && sample.depth->zM.cols() == kDepthColumns) {
  Eigen::Vector3d middle(0, 0, sample.nominalBedZ);
  if (isAuthors_) {
    // The real people's images are cut to the mat. BodyPressureSD's camera hangs over the middle.
    if (sample.id.pose.subject.lab == slp::kDanaLab)
      middle = middleOf(sample.depth->zM, sample.depth->projection, middle.z());
  } else if (sample.bedCentre) {
    middle.head<2>() = *sample.bedCentre;
  } else if (sample.mat) {
    middle = middleOf(sample.mat->values, sample.mat->projection, middle.z());
  }
  firstCell_ = middle - cellM() / 2 * Eigen::Vector3d(slp::kMatColumns - 1, slp::kMatRows - 1, 0);
}

Eigen::Isometry3d PublishedFrame::worldFromBed() const {
  const Eigen::Vector3d originFromFirstCell(0.0678, 1.8304, 0);
  Eigen::Isometry3d transform(Eigen::Translation3d(firstCell_ + originFromFirstCell));
  transform.linear() = Eigen::Vector3d(1, -1, -1).asDiagonal();
  return transform;
}

Eigen::Matrix3Xf PublishedFrame::inBed(const Eigen::Matrix3Xf& worldPoints) const {
  return worldFromBed().inverse().cast<float>() * worldPoints;
}

Projection PublishedFrame::matGrid() const {
  return Projection::orthographic((Eigen::Scaling(1 / cellM()) * Eigen::Translation2d(-firstCell_.head<2>())).matrix());
}

Projection PublishedFrame::pressureGrid() const {
  const Eigen::Affine2d imageFromCell = resizedFromCells({MatCrop::kFirstColumn, MatCrop::kFirstRow},
                                                         {MatCrop::kColumns, MatCrop::kRows}, kMapRows, kMapColumns);
  return Projection::orthographic(imageFromCell.matrix() * matGrid().matrix());
}

Projection PublishedFrame::depthCamera() const {
  // The image is resized to two more columns, which are then dropped.
  const Eigen::Affine2d imageFromCell =
      Eigen::Translation2d(-1, 0) *
      resizedFromCells({0, 0}, {slp::kMatColumns, slp::kMatRows}, kDepthRows, kDepthColumns + 2);
  return Projection::perspective(imageFromCell.matrix() * slp::matFromRay(matGrid(), firstCell_.z()));
}

}  // namespace repose
