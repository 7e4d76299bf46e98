#pragma once

#include "fitting/fitter.h"
#include "inference/predictor.h"

namespace repose {

struct Inference {
  Estimate body;
  BodySize size;      ///< The known height and mass, or else the inferred ones.
  MatFrame pressure;  ///< In kPa, on a grid of at most 96×48 cells.
};

/// `sample` with only the recordings that `inputs` names, and with no marks. All that follows takes such a sample.
[[nodiscard]] std::expected<Sample, InferenceFailure> withOnly(Inputs inputs, Sample sample);

/// The body on the fitter's model, and the pressure under it.
[[nodiscard]] std::expected<Inference, InferenceFailure> infer(const Predictor& predictor, const Fitter& fitter,
                                                               const Physique& physique, const Sample& sample,
                                                               const Corrections& corrections, Refinement refinement);

/// From the shipped network, for Evidence::guide. With it every method of the fitter works on a covered or unmarked
/// sample.
[[nodiscard]] std::expected<std::shared_ptr<const Guide>, InferenceFailure> guideFor(const Sample& sample);

}  // namespace repose
