#include "simulation/bed.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simulation/surfaces.h"

namespace repose {
namespace {

constexpr double kCellM = 0.01;
/// A mattress bends round this radius.
constexpr float kBendRadiusM = 0.25F;

SoftSurface drawMattress(const SimulationSettings::Bed& bed, const SimulationSettings::Mattress& mattress,
                         Random& random) {
  // An odd count lets the mesh take every other cell from edge to edge.
  const auto cells = [&](const Range& mm) { return static_cast<int>(random.within(mm) / 1000 / kCellM) | 1; };
  const int rows = cells(bed.lengthMm);
  const int columns = cells(bed.widthMm);
  const double stiffness = random.within(mattress.stiffnessKpaPerM);
  return {Eigen::Vector3d::Zero(), rows, columns, kCellM, stiffness, random.within(mattress.tensionNPerM)};
}

Eigen::Vector3f linenColour(Random& random) {
  const double tint = random.chance(0.5) ? 12 : 130;
  return Eigen::Vector3f::NullaryExpr([&] { return static_cast<float>(240 - tint * random.uniform()); });
}

/// With weights that are symmetric and not normalised.
Image<float> blurred(const Image<float>& image, float spreadM) {
  const auto weights = [&](Eigen::Index count) -> Eigen::MatrixXf {
    const Eigen::ArrayXf places =
        Eigen::ArrayXf::LinSpaced(count, 0, static_cast<float>((count - 1) * kCellM / spreadM));
    return (1 - (places.replicate(1, count).rowwise() - places.transpose()).square() / 7).max(0).square();
  };
  return weights(image.rows()) * image.matrix() * weights(image.cols());
}

}  // namespace

Eigen::Vector3f Bend::inward(float flatY) const {
  const double turn = std::clamp((hingeY - flatY) / kBendRadiusM + angle / 2, 0.0, angle);
  return Eigen::Vector3d(0, -std::sin(turn), std::cos(turn)).cast<float>();
}

Eigen::Matrix3Xf Bend::bent(Eigen::Matrix3Xf flatPoints) const {
  if (angle == 0) return flatPoints;
  const auto startY = static_cast<float>(hingeY + kBendRadiusM * angle / 2);
  for (auto point : flatPoints.colwise()) {
    const Eigen::Vector3f down = inward(point.y());
    const Eigen::Vector3f footward(0, down.z(), -down.y());
    const float straightM = point.y() - startY + kBendRadiusM * std::asin(-down.y());
    point =
        (Eigen::Vector3f(point.x(), startY, -kBendRadiusM) + (kBendRadiusM + point.z()) * down + straightM * footward)
            .eval();
  }
  return flatPoints;
}

Eigen::Matrix3Xf Bend::flattened(Eigen::Matrix3Xf points) const {
  if (angle == 0) return points;
  const auto half = static_cast<float>(angle / 2);
  const float startY = static_cast<float>(hingeY) + kBendRadiusM * half;
  for (auto point : points.colwise()) {
    const float y = point.y() - startY;
    const float z = point.z() + kBendRadiusM;
    // What lies above the bend's axis goes to the nearer of the bed's two planes.
    const float fromMiddle = std::remainder(std::atan2(-y, z) - half, 2 * std::numbers::pi_v<float>);
    const float turn = half + std::clamp(fromMiddle, -half, half);
    point.y() = startY - kBendRadiusM * turn + y * std::cos(turn) + z * std::sin(turn);
    point.z() = z * std::cos(turn) - y * std::sin(turn) - kBendRadiusM;
  }
  return points;
}

Bed::Bed(const SimulationSettings::Bed& bed, const SimulationSettings::Mattress& mattress, Random random)
    : surface_(drawMattress(bed, mattress, random)),
      cushionM_(Image<float>::Zero(surface_.zM.rows(), surface_.zM.cols())),
      floorZ_(static_cast<float>(random.within(bed.heightMm) / 1000)),
      sheetColour_(linenColour(random)),
      cushionColour_(linenColour(random)) {
  const auto [x, y] = cellPlaces();
  const auto arch = [](const auto& places) { return (1 - (places.array() / places[0]).square()).matrix().eval(); };
  surface_.zM = static_cast<float>(random.within(bed.sagMm) / 1000) * arch(y) * arch(x);
}

std::pair<Eigen::RowVectorXf, Eigen::VectorXf> Bed::cellPlaces() const {
  const Eigen::Vector2f first = surface_.grid.unproject({0, 0}, 0).head<2>().cast<float>();
  return {Eigen::RowVectorXf::LinSpaced(cushionM_.cols(), first.x(), -first.x()),
          Eigen::VectorXf::LinSpaced(cushionM_.rows(), first.y(), -first.y())};
}

Eigen::Vector2d Bed::sizeM() const { return kCellM * Eigen::Vector2d(cushionM_.cols(), cushionM_.rows()); }

bool Bed::holds(const Eigen::Vector3d& point) const {
  return (point.head<2>().array().abs() < sizeM().array() / 2).all() && point.z() < floorZ_ / 2;
}

void Bed::addCushion(const Image<float>& thicknessM, double firmnessKpa, float spreadM) {
  const Image<float> addedM = (thicknessM - cushionM_).max(0);
  cushions_.push_back({addedM, spreadM});
  cushionM_ += addedM;
  surface_.zM -= addedM;
  surface_.stiffnessKpaPerM = 1 / (1 / surface_.stiffnessKpaPerM + addedM / static_cast<float>(firmnessKpa));
}

void Bed::addPillow(const Eigen::Vector2d& centre, const Eigen::Vector2d& sizeM, double thicknessM,
                    double firmnessKpa) {
  const auto [x, y] = cellPlaces();
  const auto plump = [&](const auto& places, int axis) {
    const auto away = ((places.array() - centre[axis]) / (sizeM[axis] / 2)).abs();
    return (1 - away.cube()).max(0).pow(0.6F).matrix().eval();
  };
  addCushion(static_cast<float>(thicknessM) * plump(y, 1) * plump(x, 0), firmnessKpa,
             static_cast<float>(0.4 * thicknessM));
}

void Bed::addWedge(double edgeX, double slope, double widthM, double fromY, double toY) {
  constexpr float kHeightM = 0.2F;
  constexpr float kSpreadM = 0.2F;
  constexpr float kRoundingM = 0.025F;
  constexpr double kFoamKpa = 25;
  const auto [x, y] = cellPlaces();
  const Eigen::Array<float, 1, Eigen::Dynamic> inM = (x.array() - edgeX) * std::copysign(1.0, slope);
  const auto rounded = [&](const auto& insideM) { return (insideM / kRoundingM).max(0).min(1).eval(); };
  const Eigen::RowVectorXf profileM = (inM * std::abs(slope)).max(0).min(kHeightM) * rounded(widthM - inM);
  addCushion(rounded((y.array() - fromY).min(toY - y.array())).matrix() * profileM, kFoamKpa, kSpreadM);
}

Image<float> Bed::onMattress(const Image<float>& pressureKpa) const {
  constexpr float kThickEnoughM = 0.08F;
  Image<float> result = pressureKpa;
  for (const auto& [thicknessM, spreadM] : cushions_) {
    const Image<float> footprint = (thicknessM / kThickEnoughM).min(1);
    const Image<float> carried = result * footprint;
    // Divided so, each cell's load is shared out over the footprint with none lost.
    result += footprint * blurred(carried / blurred(footprint, spreadM).max(1e-9F), spreadM) - carried;
  }
  return result;
}

PaintedMesh Bed::mesh(const Image<float>& coarseDentM) const {
  // Every other cell, in a ring of vertices for the mattress's lower edge and a ring on the floor.
  constexpr int kRings = 2;
  constexpr float kMattressM = 0.16F;
  const int rows = static_cast<int>(cushionM_.rows()) / 2 + 1 + 2 * kRings;
  const int columns = static_cast<int>(cushionM_.cols()) / 2 + 1 + 2 * kRings;
  const auto [x, y] = cellPlaces();
  PaintedMesh mesh{Eigen::Matrix3Xf(3, rows * columns), gridFaces(rows, columns), Eigen::Matrix3Xf(3, rows * columns),
                   Eigen::RowVectorXf(rows * columns)};
  std::vector<int> onFloor;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int v = row * columns + column;
      const int ring = std::min({row, column, rows - 1 - row, columns - 1 - column});
      const int r = 2 * std::clamp(row - kRings, 0, rows - 1 - 2 * kRings);
      const int c = 2 * std::clamp(column - kRings, 0, columns - 1 - 2 * kRings);
      const float dentM = coarseDentM(r / 2, c / 2);
      mesh.vertices.col(v) << x[c], y[r], surface_.zM(r, c) + dentM;
      if (ring < kRings) mesh.vertices.col(v) << 1.02F * x[c], 1.01F * y[r], kMattressM;
      if (ring == 0) onFloor.push_back(v);
      const float cushioned = ring < kRings ? 0 : std::min(cushionM_(r, c) / 0.03F, 1.0F);
      mesh.colours.col(v) = (sheetColour_ + cushioned * (cushionColour_ - sheetColour_)) * (ring == 0 ? 0.3F : 1);
      mesh.warmth[v] = ring < kRings ? 0 : std::clamp(dentM / 0.04F, 0.0F, 0.4F);
    }
  }
  mesh.vertices = bend.bent(std::move(mesh.vertices));
  for (const int v : onFloor) mesh.vertices(2, v) = std::max(floorZ_, mesh.vertices(2, v));
  return mesh;
}

}  // namespace repose
