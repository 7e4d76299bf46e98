#pragma once

#include "datasets/dataset.h"

namespace repose {

struct SynthesisOptions {
  SampleId id{};
  Modalities modalities{};
  double depthNoiseM = 0.002;  ///< Standard deviations.
  double markNoiseM = 0.012;
  unsigned seed = 0;  ///< The marks depend on it alone, so they are the same under each cover.
};

/// What SLP's sensors would record of an adult who lies as resting_pose.h places them.
[[nodiscard]] Sample synthesizeSample(const BodyModel& model, const Betas& betas, const Pose& pose,
                                      const SynthesisOptions& options = {});

}  // namespace repose
