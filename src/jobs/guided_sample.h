#pragma once

#include <expected>
#include <memory>

#include "inference/infer.h"
#include "study/records.h"

namespace repose {

/// A sample as the fitter gets it, with what the shipped network makes of it where that is needed.
struct GuidedSample {
  Sample sample;
  std::expected<std::shared_ptr<const Guide>, InferenceFailure> guide;  ///< Null if none is needed.

  [[nodiscard]] Evidence evidence(const Corrections& corrections) const {
    return {&sample, corrections, guide.value_or(nullptr)};
  }
  /// A reviewer's marks overrule the network.
  [[nodiscard]] bool isEmptyBed(const Corrections& corrections) const {
    return guide == std::unexpected(InferenceFailure::EmptyBed) && !corrections.keypoints;
  }
};

/// Only a sample that is covered, or lacks most of its marks, loads and runs the network.
[[nodiscard]] GuidedSample guidedForFit(Sample sample);
/// With only `inputs` and no marks. If it lacks one of them, `guide` says which.
[[nodiscard]] GuidedSample guidedForInference(Sample sample, Inputs inputs);

/// All that the sample has. Depth if it has nothing, so that this is what is found missing.
[[nodiscard]] Inputs inputsOf(const Sample& sample);
[[nodiscard]] FailureCause causeOf(InferenceFailure failure);
/// With the sample's unreadable files as its detail.
[[nodiscard]] Failure failureOf(FailureCause cause, const Sample& sample);

}  // namespace repose
