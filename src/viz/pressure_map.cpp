#include "viz/pressure_map.h"

#include <Eigen/Geometry>
#include <cmath>
#include <format>
#include <vector>

#include "body/contact.h"
#include "datasets/mat_grids.h"
#include "viz/quantile.h"

namespace repose {
namespace {

std::string filledIn(std::string pattern, const std::string& text) {
  const std::size_t place = pattern.find("%1");
  return place == std::string::npos ? pattern : pattern.replace(place, 2, text);
}

const std::shared_ptr<const MatFrame>& estimatedMat(const Scene& scene) {
  return scene.inferredMat ? scene.inferredMat : scene.simulatedMat;
}

bool isRescaled(const Scene& scene, ImageKind kind) {
  return kind == ImageKind::MatInKpa && hasImage(scene, kind) && !scene.sample->mat->kpaPerValue && scene.massKg;
}

/// It stays raw only if the person's mass is not known either.
MatFrame recordedInKpa(const Scene& scene) {
  MatFrame mat = *scene.sample->mat;
  if (!isRescaled(scene, ImageKind::MatInKpa)) return mat;
  const double newtonsAtOneKpa = 1000 * cellAreaM2(mat) * mat.values.max(0).sum();
  mat.kpaPerValue = newtonsAtOneKpa > 0 ? *scene.massKg * kGravityMPerS2 / newtonsAtOneKpa : 1;
  return mat;
}

MatFrame onGridOf(const MatFrame& grid, const MatFrame& mat) {
  const bool same = mat.projection.matrix() == grid.projection.matrix() && mat.values.rows() == grid.values.rows() &&
                    mat.values.cols() == grid.values.cols();
  if (same) return mat;
  return resampled(mat, grid.projection, static_cast<int>(grid.values.rows()), static_cast<int>(grid.values.cols()));
}

/// The rows and columns of `mat` in which `kept` has any cell.
MatFrame cropped(MatFrame mat, const Image<bool>& kept) {
  Eigen::AlignedBox2i box;
  for (int row = 0; row < kept.rows(); ++row) {
    for (int column = 0; column < kept.cols(); ++column) {
      if (kept(row, column)) box.extend(Eigen::Vector2i(column, row));
    }
  }
  if (box.isEmpty()) return mat;
  mat.values = mat.values.block(box.min().y(), box.min().x(), box.sizes().y() + 1, box.sizes().x() + 1).eval();
  const Eigen::Affine2d shift(Eigen::Translation2d(-box.min().cast<double>()));
  mat.projection = Projection::orthographic(shift.matrix() * mat.projection.matrix());
  return mat;
}

/// On the coarser grid, and only as far as the recording can tell: up to its edges and its saturation.
MatFrame differenceOf(const MatFrame& estimated, const MatFrame& recorded) {
  const MatFrame& grid = cellAreaM2(estimated) > cellAreaM2(recorded) ? estimated : recorded;
  MatFrame extent = recorded;
  extent.values.setOnes();
  const Image<float> covered = onGridOf(grid, extent).values.min(1);
  MatFrame difference = onGridOf(grid, estimated);
  Image<float> kpa = difference.values * difference.kpaPerValue.value_or(1);
  if (recorded.saturation) kpa = kpa.min(*recorded.saturation * *recorded.kpaPerValue);
  difference.values = kpa * covered - onGridOf(grid, recorded).values * *recorded.kpaPerValue;
  difference.kpaPerValue = 1;
  return cropped(std::move(difference), covered > 0.5F);
}

MatFrame matOf(const Scene& scene, ImageKind kind) {
  switch (kind) {
    case ImageKind::SimulatedMat:
      return *scene.simulatedMat;
    case ImageKind::InferredMat:
      return *scene.inferredMat;
    case ImageKind::MatInKpa:
      return recordedInKpa(scene);
    case ImageKind::Difference:
      return differenceOf(*estimatedMat(scene), recordedInKpa(scene));
    default:
      return *scene.sample->mat;
  }
}

/// A round number above nearly all the loaded cells, so that one peak does not darken the rest.
double highPressure(const MatFrame& mat) {
  constexpr double kShareShown = 0.99;
  std::vector<float> loaded;
  for (const float value : mat.values.reshaped() * mat.kpaPerValue.value_or(1)) {
    if (value > 0 && std::isfinite(value)) loaded.push_back(value);
  }
  if (loaded.empty()) return 1;
  const double high = quantile(loaded, kShareShown);
  const double decade = std::pow(10, std::floor(std::log10(high)));
  const double step = high < 3 * decade ? decade / 2 : decade;
  return std::ceil(high / step) * step;
}

/// The recording sets the scale, unless nobody lay on it.
double sharedHighKpa(const Scene& scene) {
  if (hasImage(scene, ImageKind::Mat)) {
    const MatFrame recorded = recordedInKpa(scene);
    if (recorded.kpaPerValue && (recorded.values > 0).any()) return highPressure(recorded);
  }
  return estimatedMat(scene) ? highPressure(*estimatedMat(scene)) : 1;
}

}  // namespace

PressureMap pressureMap(const Scene& scene, ImageKind kind, const Wording& wording) {
  MatFrame mat = matOf(scene, kind);
  const double high = mat.kpaPerValue ? sharedHighKpa(scene) : highPressure(mat);
  ColourScale scale{ColourMap::Pressure, 0, high,
                    (mat.values * mat.kpaPerValue.value_or(1) > static_cast<float>(high)).any(),
                    mat.kpaPerValue ? wording.calibratedPressure : wording.rawPressure};
  if (isRescaled(scene, kind)) scale.name = filledIn(wording.rescaledTo, std::format("{:.0f}", *scene.massKg));
  if (kind == ImageKind::Difference) scale = {ColourMap::Difference, -high, high, false, wording.difference};
  std::string name =
      filledIn(mat.kpaPerValue ? wording.onSkinInKpa : wording.onSkinRaw, pressureTitle(scene, kind, wording));
  return {std::move(mat), std::move(scale), std::move(name)};
}

std::string pressureTitle(const Scene& scene, ImageKind kind, const Wording& wording) {
  // Once an inference has been corrected, its pressure is simulated from the body.
  const auto& estimated = estimatedMat(scene);
  const bool simulated = estimated && estimated->source == PressureSource::Simulated;
  if (kind == ImageKind::SimulatedMat) return wording.pressureOfFit;
  if (kind == ImageKind::InferredMat)
    return simulated && scene.inferredMat ? wording.pressureOfFit : wording.inferredPressure;
  if (kind == ImageKind::Difference) return simulated ? wording.simulatedDifference : wording.inferredDifference;
  const PressureSource source = scene.sample->mat ? scene.sample->mat->source : PressureSource::Measured;
  if (isRescaled(scene, kind)) {
    return source == PressureSource::Measured ? wording.rescaledPressure : wording.rescaledSimulatedPressure;
  }
  return std::array{wording.pressure, wording.simulatedPressure, wording.inferredPressure}[static_cast<int>(source)];
}

}  // namespace repose
