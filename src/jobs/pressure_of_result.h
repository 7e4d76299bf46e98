#pragma once

#include "study/study.h"

namespace repose {

/// The simulated pressure under a body in a sample of the study. The body weighs what the study or else the
/// dataset says of the person.
[[nodiscard]] MatFrame pressureOfResult(const Study& study, const Dataset& dataset, const Sample& sample,
                                        const BodyModel& model, const Betas& betas, const Pose& pose);

}  // namespace repose
