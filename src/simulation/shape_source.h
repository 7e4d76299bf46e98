#pragma once

#include "body/body_model.h"
#include "simulation/settings.h"

namespace repose {

/// A shape whose height and mass are within the settings. Throws Error if the model cannot take such a shape.
[[nodiscard]] Betas drawShape(const BodyModel& model, const SimulationSettings::People& settings, Random& random);

}  // namespace repose
