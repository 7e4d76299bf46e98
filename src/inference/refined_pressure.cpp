#include "inference/refined_pressure.h"

#include <algorithm>
#include <cmath>

#include "body/anatomy.h"
#include "body/contact.h"
#include "datasets/mat_grids.h"
#include "simulation/pressure_of_fit.h"

namespace repose {
namespace {

/// The body on a mattress that is as firm as it must be to bear the body at the depth where it was found.
MatFrame pressureByContact(const BodyModel& model, const PosedBody& body, const BodySize& size, double bedZ) {
  constexpr double kCellM = 0.02;
  constexpr double kMarginM = 0.1;
  constexpr double kSoftestKpaPerM = 35;
  constexpr double kFirmestKpaPerM = 130;
  // A slack cover and firm flesh make no peaks that would be sharper than the body is certain.
  constexpr double kTensionNPerM = 20;
  constexpr float kFleshKpa = 10;
  const Eigen::Vector3d low = body.vertices.rowwise().minCoeff().cast<double>();
  const Eigen::Vector3d high = body.vertices.rowwise().maxCoeff().cast<double>();
  const Eigen::Array3i cells = (((high - low).array() + 2 * kMarginM) / kCellM).ceil().cast<int>();
  SoftSurface mattress({(low.x() + high.x()) / 2, (low.y() + high.y()) / 2, bedZ}, cells.y(), cells.x(), kCellM, 1,
                       kTensionNPerM);
  const Image<float> sinkM = Underside(body.vertices, model.faces, mattress.grid, cells.y(), cells.x())
                                 .inCells(body.vertices.row(2).transpose(), 0) -
                             static_cast<float>(bedZ);
  const double weightN = size.massKg * kGravityMPerS2;
  mattress.stiffnessKpaPerM =
      std::clamp(weightN / (1000 * kCellM * kCellM * sinkM.max(0).sum()), kSoftestKpaPerM, kFirmestKpaPerM);
  const Eigen::VectorXf yield = fleshThicknessM(model, size.massKg / (size.heightM * size.heightM)) / kFleshKpa;
  return {pressInto(mattress, body.vertices, model.faces, yield, {.loadN = weightN}).pressureKpa, 1, std::nullopt,
          mattress.grid};
}

/// The network smooths the peaks that a mat has felt, so it is left only the load beside the mat.
Image<float> withMatsPattern(const MatFrame& predicted, MatFrame mat) {
  const auto onGrid = [&] {
    return resampled(mat, predicted.projection, predicted.values.rows(), predicted.values.cols()).values;
  };
  const Image<float> loads = onGrid();
  if (!(loads.sum() > 0)) return predicted.values;
  mat.values.setOnes();
  const Image<float> overMat = onGrid().min(1) * predicted.values;
  return predicted.values - overMat + loads * (overMat.sum() / loads.sum());
}

}  // namespace

MatFrame refinedPressure(const MatFrame& predicted, const Sample& sample, const BodyModel& model, const Estimate& body,
                         const BodySize& size) {
  constexpr float kContactShare = 0.6F;
  MatFrame result = predicted;
  if (const double forceN = 1000 * cellAreaM2(result) * result.values.sum(); forceN > 0) {
    result.values *= static_cast<float>(size.massKg * kGravityMPerS2 / forceN);
  }
  if (sample.mat) {
    result.values = withMatsPattern(result, *sample.mat);
    return result;
  }
  const PosedBody posed = model.posed(body.person.betas, body.fit.pose);
  if (!liesFlat(posed.joints)) return result;
  // The two err in unlike ways: the network blurs what it is unsure of, and the model is as wrong as the body is.
  const MatFrame contact = pressureByContact(model, posed, size, sample.nominalBedZ);
  result.values +=
      kContactShare *
      (resampled(contact, result.projection, result.values.rows(), result.values.cols()).values - result.values);
  return result;
}

}  // namespace repose
