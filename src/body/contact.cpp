#include "body/contact.h"

#include <Eigen/Geometry>
#include <cmath>

#include "body/rasterizer.h"

namespace repose {
namespace {

/// The sum of each cell's four neighbours. A cell at the edge stands in for those that it lacks, so that the cover
/// takes no load out through its edges.
void sumNeighbours(const Image<float>& values, Image<float>& sums) {
  const Eigen::Index rows = values.rows();
  const Eigen::Index last = values.cols() - 1;
  for (Eigen::Index row = 0; row < rows; ++row) {
    const auto here = values.row(row);
    const auto upAndDown = values.row(std::max<Eigen::Index>(row - 1, 0)) + values.row(std::min(row + 1, rows - 1));
    sums.row(row).segment(1, last - 1) = upAndDown.segment(1, last - 1) + here.head(last - 1) + here.tail(last - 1);
    sums(row, 0) = upAndDown(0) + here(0) + here(1);
    sums(row, last) = upAndDown(last) + here(last) + here(last - 1);
  }
}

/// Newton's steps toward the drop at which springs with these overlaps give `totalKpa` together.
float balance(const Image<float>& overlapM, const Image<float>& stiffness, float totalKpa, float dropM, int steps) {
  for (int step = 0; step < steps; ++step) {
    const auto depthM = (overlapM + dropM).max(0);
    const float sum = (depthM * stiffness).sum();
    if (std::abs(sum - totalKpa) < 1e-5F * totalKpa) break;
    const float slope = ((1e9F * depthM).min(1) * stiffness).sum();
    dropM = slope > 0 ? dropM + (totalKpa - sum) / slope : 0.01F - overlapM.maxCoeff();
  }
  return dropM;
}

}  // namespace

SoftSurface::SoftSurface(const Eigen::Vector3d& centre, int rows, int columns, double cell, double stiffness,
                         double tension)
    : grid(Projection::orthographic((Eigen::Translation2d((columns - 1) / 2.0, (rows - 1) / 2.0) *
                                     Eigen::Scaling(1 / cell) * Eigen::Translation2d(-centre.head<2>()))
                                        .matrix())),
      cellM(cell),
      tensionNPerM(tension),
      zM(Image<float>::Constant(rows, columns, static_cast<float>(centre.z()))),
      stiffnessKpaPerM(Image<float>::Constant(rows, columns, static_cast<float>(stiffness))) {}

SoftSurface SoftSurface::coarsened() const {
  SoftSurface coarse = *this;
  coarse.grid = Projection::orthographic(Eigen::Vector3d(0.5, 0.5, 1).asDiagonal() * grid.matrix());
  coarse.cellM *= 2;
  coarse.zM = everyOtherCell(zM);
  coarse.stiffnessKpaPerM = everyOtherCell(stiffnessKpaPerM);
  return coarse;
}

Image<float> everyOtherCell(const Image<float>& image) {
  return image(Eigen::seq(0, Eigen::placeholders::last, 2), Eigen::seq(0, Eigen::placeholders::last, 2));
}

Underside::Underside(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Projection& grid, int rows,
                     int columns)
    : rows_(rows), columns_(columns), vertexCount_(vertices.cols()) {
  const Image<int> seen = rasterize(vertices, faces, grid, rows, columns, SeenFrom::Below).face;
  const Eigen::Matrix3f cellFromPlane = grid.matrix().cast<float>();
  for (int index = 0; index < seen.size(); ++index) {
    if (seen(index) < 0) continue;
    Cell cell{index, faces.col(seen(index)), {}};
    const int row = index / columns;
    std::array<Eigen::Vector2f, 3> offsets;
    for (int k = 0; k < 3; ++k) {
      offsets[k] = (cellFromPlane * vertices.col(cell.corners[k]).head<2>().homogeneous()).hnormalized() -
                   Eigen::Vector2f(index % columns, row);
    }
    for (int k = 0; k < 3; ++k) cell.shares[k] = std::abs(offsets[(k + 1) % 3].cross(offsets[(k + 2) % 3])) + 1e-9F;
    cell.shares /= cell.shares.sum();
    cells_.push_back(cell);
  }
}

Image<float> Underside::inCells(const Eigen::Ref<const Eigen::VectorXf, 0, Eigen::InnerStride<>>& ofVertices,
                                float elsewhere) const {
  Image<float> image = Image<float>::Constant(rows_, columns_, elsewhere);
  for (const auto& [index, corners, shares] : cells_) {
    image(index) = shares.dot(Eigen::Vector3f(ofVertices[corners[0]], ofVertices[corners[1]], ofVertices[corners[2]]));
  }
  return image;
}

Eigen::VectorXf Underside::ontoVertices(const Image<float>& ofCells) const {
  Eigen::VectorXf values = Eigen::VectorXf::Zero(vertexCount_);
  for (const auto& [index, corners, shares] : cells_) {
    for (int k = 0; k < 3; ++k) values[corners[k]] += shares[k] * ofCells(index);
  }
  return values;
}

Contact pressInto(const SoftSurface& surface, const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces,
                  const Eigen::VectorXf& yieldMPerKpa, const ContactOptions& options) {
  constexpr float kOutOfReachM = -1000;
  constexpr int kStepsToBalance = 40;
  constexpr int kMostTenths = 7;
  const int rows = static_cast<int>(surface.zM.rows());
  const int columns = static_cast<int>(surface.zM.cols());
  const Underside underside(vertices, faces, surface.grid, rows, columns);
  const Image<float> reachM = underside.inCells(vertices.row(2).transpose(), kOutOfReachM) - surface.zM;
  const auto newtonsPerKpa = static_cast<float>(1000 * surface.cellM * surface.cellM);
  const bool balancing = options.loadN && reachM.maxCoeff() > kOutOfReachM / 2;

  // Each cell obeys (stiffness + 4 × coupling) × dent = pressure + coupling × its neighbours' dents.
  const float coupling = static_cast<float>(surface.tensionNPerM) / newtonsPerKpa;
  const Image<float> cellYield = 1 / (surface.stiffnessKpaPerM + 4 * coupling);
  const Image<float> withFlesh = 1 / (cellYield + underside.inCells(yieldMPerKpa, 0));

  // Jacobi's sweeps with the momentum that is best for their slowest mode.
  const double slowest = 4 * coupling * cellYield.maxCoeff();
  const auto momentum = static_cast<float>(2 / (1 + std::sqrt(1 - slowest * slowest)));
  const int sweepsPerTenth = 2 + static_cast<int>(2 * std::log(0.1) / std::log(momentum - 1));

  Contact contact;
  contact.dentM = options.previous != nullptr ? options.previous->dentM : Image<float>::Zero(rows, columns);
  Image<float> earlierM = contact.dentM;
  Image<float> draggedM(rows, columns);
  Image<float> overlapM(rows, columns);
  float dropM = 0;
  for (int sweep = 0;; ++sweep) {
    sumNeighbours(contact.dentM, draggedM);
    draggedM *= coupling * cellYield;
    const bool checking = sweep % (sweepsPerTenth / 2) == 0;
    if (balancing) {
      overlapM = reachM - draggedM;
      dropM = balance(overlapM, withFlesh, static_cast<float>(*options.loadN) / newtonsPerKpa, dropM,
                      checking ? kStepsToBalance : 1);
    }
    const auto pressureKpa = (reachM - draggedM + dropM).max(0) * withFlesh;
    const auto sweptM = draggedM + pressureKpa * cellYield;
    if (checking) {
      contact.pressureKpa = pressureKpa;
      const float unbalancedKpa = ((sweptM - contact.dentM).abs() / cellYield).sum();
      if (!(unbalancedKpa > options.tolerance * contact.pressureKpa.sum()) || sweep > kMostTenths * sweepsPerTenth)
        break;
    }
    earlierM += (sweep == 0 ? 1 : momentum) * (sweptM - earlierM);
    contact.dentM.swap(earlierM);
  }
  const Eigen::ArrayXf sumsKpa = underside.ontoVertices(contact.pressureKpa);
  contact.vertexForcesN = sumsKpa * newtonsPerKpa;
  contact.vertexPressureKpa = sumsKpa / underside.ontoVertices(Image<float>::Ones(rows, columns)).array().max(1e-6F);
  contact.dropM = dropM;
  return contact;
}

}  // namespace repose
