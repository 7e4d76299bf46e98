#include "fitting/scene.h"

#include <algorithm>

#include "fitting/cover.h"

namespace repose::fitting {
namespace {

/// Evens out the cells' own gains, and fills in dead ones.
Image<float> smoothed(const Image<float>& values) {
  const Image<float> readings = (values > 0 && values.isFinite()).select(values, 0);
  Image<float> result = readings;
  const Eigen::Index rows = values.rows() - 2;
  const Eigen::Index columns = values.cols() - 2;
  if (rows < 1 || columns < 1) return result;
  const auto from = [&](int row, int column) { return readings.block(row, column, rows, columns); };
  result.block(1, 1, rows, columns) = (2 * from(1, 1) + from(0, 1) + from(2, 1) + from(1, 0) + from(1, 2)) / 6;
  return result;
}

}  // namespace

Scene::Scene(const Sample& sample, const Corrections& corrections, const Setup& initialSetup, const Guide* givenGuide)
    : guide(givenGuide),
      isCovered(guide != nullptr && seesCover(*guide)),
      keypoints(corrections.keypoints.value_or(sample.keypoints)),
      pins(corrections.pins),
      weights(corrections.weights),
      bed{{0, 0, static_cast<float>(sample.nominalBedZ)}} {
  for (auto& mark : keypoints) {
    if (mark && !mark->ray.allFinite()) mark.reset();
  }
  if (sample.depth && sample.depth->zM.size() > 0) {
    const Keypoints outline = guide != nullptr ? marksOf(*guide) : keypoints;
    camera = SurfaceView::ofCamera(sample, outline, corrections.erased, bed, isCovered ? guide : nullptr);
  }
  if (sample.mat) {
    pressure_ = smoothed(sample.mat->values);
    if (pressure_.sum() > 0) matFrame_ = &*sample.mat;
  }
  use(initialSetup);
}

void Scene::use(const Setup& newSetup) {
  setup = newSetup;
  if (matFrame_ == nullptr) return;
  const double cellsPerM2 =
      std::abs(matFrame_->projection.matrix().determinant() / std::pow(matFrame_->projection.matrix()(2, 2), 3));
  sinkPerPressure_ = setup.sunkVolumeM3 * cellsPerM2 / pressure_.sum();
  scaleMat(1);
}

void Scene::scaleMat(double factor) {
  sinkPerPressure_ *= factor;
  mat = SurfaceView::ofMat(*matFrame_, pressure_ * sinkPerPressure_, bed, setup.matShiftM.cast<float>(), camera);
}

int Scene::markCount() const {
  return static_cast<int>(std::ranges::count_if(keypoints, [](const auto& mark) { return mark.has_value(); }));
}

}  // namespace repose::fitting
