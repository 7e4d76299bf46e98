#pragma once

#include <span>

#include "fitting/fitter.h"
#include "fitting/parameters.h"
#include "fitting/rig.h"
#include "fitting/scene.h"

namespace repose::fitting {

/// Why a scene cannot be fitted from nothing, if it cannot.
[[nodiscard]] std::optional<FitFailure> obstacleToFitting(const Scene& scene);

/// Solves one person's shape and Setup jointly with a spread of their poses.
[[nodiscard]] Calibration calibratePerson(const Rig& rig, const BetaNet& betaNet, const Physique& physique,
                                          std::span<const Evidence> poses, const Progress& progress);

struct ShapeAndPose {
  Calibration person;
  Parameters pose;
};
/// From one scene, which has a guide.
[[nodiscard]] ShapeAndPose solveAlone(const Rig& rig, const BetaNet& betaNet, const Physique& physique,
                                      const Scene& scene);

}  // namespace repose::fitting
