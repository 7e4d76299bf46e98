#include "simulation/relief.h"

#include <cmath>
#include <limits>

#include "body/depth_buffer.h"

namespace repose {

Relief::Relief(const Eigen::AlignedBox2f& area) : origin_(area.min()) {
  constexpr float kFarBelowM = 3;
  const Eigen::Array2i cells = (area.sizes() / kCellM).array().ceil().cast<int>() + 2;
  z_.setConstant(cells.y(), cells.x(), kFarBelowM);
}

void Relief::add(const PaintedMesh& mesh) {
  const Eigen::Affine2d cellFromBed = Eigen::Scaling(1.0 / kCellM) * Eigen::Translation2d(-origin_.cast<double>());
  DepthBuffer buffer(Projection::orthographic(cellFromBed.matrix()), static_cast<int>(z_.rows()),
                     static_cast<int>(z_.cols()));
  buffer.draw(mesh.vertices, mesh.faces);
  z_ = z_.min(buffer.z(std::numeric_limits<float>::max()));
  // A fingertip can lie between the cells' centres.
  for (const auto& vertex : mesh.vertices.colwise()) {
    const long column = std::lrint((vertex.x() - origin_.x()) / kCellM);
    const long row = std::lrint((vertex.y() - origin_.y()) / kCellM);
    if (row < 0 || row >= z_.rows() || column < 0 || column >= z_.cols()) continue;
    z_(row, column) = std::min(z_(row, column), vertex.z());
  }
}

void Relief::pad() {
  constexpr float kClearanceM = 0.002F;
  const Eigen::Index rows = z_.rows() - 1;
  const Eigen::Index columns = z_.cols() - 1;
  Image<float> lowered;
  for (const float dropM : {0.0F, 0.012F, 0.1F, 0.2F, 0.3F}) {
    lowered = z_ + dropM;
    z_.topRows(rows) = z_.topRows(rows).min(lowered.bottomRows(rows));
    z_.bottomRows(rows) = z_.bottomRows(rows).min(lowered.topRows(rows));
    lowered = z_ + dropM;
    z_.leftCols(columns) = z_.leftCols(columns).min(lowered.rightCols(columns));
    z_.rightCols(columns) = z_.rightCols(columns).min(lowered.leftCols(columns));
  }
  // The first pass widened everything by as much as this can take away.
  z_ = softened(z_, 1);
  // A flat face cuts across a peak by about as much as the peak stands out from its surroundings.
  z_ -= kClearanceM + (0.5F * (softened(z_, 1) - z_)).max(0).min(0.004F);
}

Relief::View Relief::view() const {
  // The last cell has no next one to blend with.
  const auto last = [](Eigen::Index cells) { return static_cast<float>(cells) - 1.01F; };
  return {z_.data(), static_cast<int>(z_.cols()), origin_.x(), origin_.y(), last(z_.cols()), last(z_.rows())};
}

}  // namespace repose
