#include "inference/refined_pressure.h"

#include "body/contact.h"
#include "datasets/mat_grids.h"
#include "simulation/pressure_of_fit.h"

namespace repose {

MatFrame refinedPressure(const MatFrame& predicted, const Sample& sample, const BodyModel& model, const Estimate& body,
                         double massKg) {
  MatFrame result = predicted;
  if (const double forceN = 1000 * cellAreaM2(result) * result.values.sum(); forceN > 0) {
    result.values *= static_cast<float>(massKg * kGravityMPerS2 / forceN);
  }
  // A mat has felt what a contact model can only guess.
  if (sample.mat) return result;
  Sample onGrid;
  onGrid.mat = predicted;
  // The two err in unlike ways: the network blurs what it is unsure of, and the model is as wrong as the body is.
  result.values =
      (result.values + simulatePressure(model, body.person.betas, body.fit.pose, onGrid, massKg).values) / 2;
  return result;
}

}  // namespace repose
