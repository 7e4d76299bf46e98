#pragma once

#include "fitting/fitter.h"

namespace repose {

/// A network's pressure, made to agree with the refined body and to bear its weight. On the same grid.
[[nodiscard]] MatFrame refinedPressure(const MatFrame& predicted, const Sample& sample, const BodyModel& model,
                                       const Estimate& body, const BodySize& size);

}  // namespace repose
