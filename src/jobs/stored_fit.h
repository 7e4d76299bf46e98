#pragma once

#include "datasets/slp_fits.h"

namespace repose {

/// The fit's betas, as many as `model` has. Throws Error if the fit belongs to another model.
[[nodiscard]] Betas shapeOn(const BodyModel& model, const SlpFit& fit);

}  // namespace repose
