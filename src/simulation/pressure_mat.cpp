#include "simulation/pressure_mat.h"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <cmath>
#include <numbers>

namespace repose {
namespace {

/// Along one axis, how much of each of the mat's cells each of the surface's covers.
Eigen::MatrixXf coverage(const Eigen::Matrix3d& matFromSurface, int axis, int matCount, Eigen::Index surfaceCount) {
  const double width = std::abs(matFromSurface(axis, axis));
  return Eigen::MatrixXf::NullaryExpr(matCount, surfaceCount, [&](Eigen::Index cell, Eigen::Index source) {
    const double from = matFromSurface(axis, axis) * source + matFromSurface(axis, 2) - width / 2 - cell;
    return static_cast<float>(std::max(std::min(from + width, 0.5) - std::max(from, -0.5), 0.0));
  });
}

/// Each cell's own gain, times those of its row's and its column's wires. A dead cell has none.
Image<float> drawGains(const SimulationSettings::Mat& settings, Random random) {
  const int rows = random.wholeWithin(settings.rows);
  const int columns = random.wholeWithin(settings.columns);
  const double spread = random.within(settings.gainSpread);
  const double deadShare = random.within(settings.deadShare);
  const auto gain = [&](double deviation) {
    return static_cast<float>(std::exp(deviation * random.normal() - deviation * deviation / 2));
  };
  const Eigen::VectorXf ofRows = Eigen::VectorXf::NullaryExpr(rows, [&] { return gain(0.4 * spread); });
  const Eigen::RowVectorXf ofColumns = Eigen::RowVectorXf::NullaryExpr(columns, [&] { return gain(0.4 * spread); });
  Image<float> gains = ofRows * ofColumns;
  for (float& cell : gains.reshaped<Eigen::RowMajor>()) {
    cell *= gain(0.82 * spread);
    if (random.chance(deadShare)) cell = 0;
  }
  return gains;
}

Image<float> withCrosstalk(const Image<float>& pressure, float share) {
  const Eigen::Index rows = pressure.rows() - 1;
  const Eigen::Index columns = pressure.cols() - 1;
  Image<float> result = (1 - share) * pressure;
  result.topRows(rows) += share / 4 * pressure.bottomRows(rows);
  result.bottomRows(rows) += share / 4 * pressure.topRows(rows);
  result.leftCols(columns) += share / 4 * pressure.rightCols(columns);
  result.rightCols(columns) += share / 4 * pressure.leftCols(columns);
  return result;
}

/// A fold bears more than its share, most in its middle.
void addCrease(const Eigen::Vector2d& pitchM, Random& random, Image<float>& values) {
  const Eigen::Array2d size(values.cols(), values.rows());
  const Eigen::Vector2d middle = size * Eigen::Array2d::NullaryExpr([&] { return random.uniform(); });
  const Eigen::Vector2d along = Eigen::Rotation2Dd(random.around(std::numbers::pi)) * Eigen::Vector2d::UnitX();
  const Eigen::Vector2d reach = random.within({0.015, 0.07}) * along.cwiseQuotient(pitchM);
  const double excess = 2.5 * std::pow(random.uniform(), 2);
  const int steps = static_cast<int>(reach.cwiseAbs().maxCoeff()) + 1;
  for (int step = 1 - steps; step < steps; ++step) {
    const Eigen::Array2d cell = middle + reach * step / reach.cwiseAbs().maxCoeff();
    if ((cell < 0).any() || (cell >= size).any()) continue;
    values(static_cast<int>(cell.y()), static_cast<int>(cell.x())) *= 1 + excess * (steps - std::abs(step)) / steps;
  }
}

}  // namespace

Image<float> pressureInCells(const Image<float>& pressureKpa, const Projection& surfaceGrid, const Projection& matGrid,
                             int rows, int columns) {
  Eigen::Matrix3d matFromSurface = matGrid.matrix() * surfaceGrid.matrix().inverse();
  matFromSurface /= matFromSurface(2, 2);
  return coverage(matFromSurface, 1, rows, pressureKpa.rows()) * pressureKpa.matrix() *
         coverage(matFromSurface, 0, columns, pressureKpa.cols()).transpose();
}

PressureMat::PressureMat(const SimulationSettings::Mat& settings, Random random)
    : gains_(drawGains(settings, random.branch(0))),
      levels_(static_cast<float>(random.wholeWithin(settings.levels))),
      saturationKpa_(static_cast<float>(random.within(settings.saturationKpa))),
      thresholdKpa_(static_cast<float>(random.within(settings.thresholdKpa))),
      exponent_(static_cast<float>(random.within(settings.responseExponent))),
      crosstalk_(static_cast<float>(random.within(settings.crosstalk))),
      ghosting_(static_cast<float>(random.within(settings.ghosting))),
      creases_(random.wholeWithin(settings.creases)),
      noise_(static_cast<float>(random.within(settings.noise))),
      drift_(static_cast<float>(random.within(settings.drift))) {
  pitchM_.y() = random.within(settings.rowPitchMm) / 1000;
  pitchM_.x() = random.within(settings.columnPitchMm) / 1000;
  centreM_.x() = 0;
  centreM_.y() = random.within(settings.footwardMm) / 1000;
}

Projection PressureMat::grid(const Eigen::Vector3d& bedCentre) const {
  const Eigen::Translation2d middleCell(Eigen::Vector2d(gains_.cols() - 1, gains_.rows() - 1) / 2);
  return Projection::orthographic(
      (middleCell * Eigen::Scaling(pitchM_.cwiseInverse()) * Eigen::Translation2d(-bedCentre.head<2>() - centreM_))
          .matrix());
}

Image<float> PressureMat::truePressureKpa(const Image<float>& onMattressKpa, const SoftSurface& surface) const {
  return pressureInCells(onMattressKpa, surface.grid, grid(), static_cast<int>(gains_.rows()),
                         static_cast<int>(gains_.cols()));
}

MatFrame PressureMat::read(const Image<float>& truePressureKpa, double age, Random random) const {
  // A mat is calibrated at one pressure, and its response bends away on both sides of it.
  constexpr float kCalibratedAtKpa = 4;
  const float kpaPerValue = saturationKpa_ / levels_;
  const Image<float> ghosts = truePressureKpa.matrix().rowwise().sum() * truePressureKpa.matrix().colwise().sum() /
                              std::max(truePressureKpa.sum(), 1e-6F);
  Image<float> values = ((1 - ghosting_) * withCrosstalk(truePressureKpa, crosstalk_) + ghosting_ * ghosts) * gains_ *
                        (1 + drift_ * static_cast<float>(age));
  for (int crease = 0; crease < creases_; ++crease) addCrease(pitchM_, random, values);
  for (float& value : values.reshaped<Eigen::RowMajor>()) {
    if (value == 0) continue;
    const float kpa = kCalibratedAtKpa * std::pow(value / kCalibratedAtKpa, exponent_) *
                      (1 + noise_ * static_cast<float>(random.normal()));
    value = kpa < thresholdKpa_ ? 0 : std::min(std::round(kpa / kpaPerValue), levels_);
  }
  return {.values = std::move(values),
          .kpaPerValue = kpaPerValue,
          .saturation = levels_,
          .projection = {},
          .source = PressureSource::Simulated};
}

}  // namespace repose
