#pragma once

#include <functional>
#include <optional>

#include "body/skeleton.h"
#include "simulation/painted_mesh.h"
#include "simulation/settings.h"

namespace repose {

/// What a cover falls on.
struct Underlay {
  const PaintedMesh& person;
  const PaintedMesh& bedding;  ///< The dented mattress with its pillows, and its sides.
  const JointVectors& joints;
  float floorZ;
};

/// Drops a cloth of this thickness on the bed, pulls it to the neck or partway, and gives its upper surface. Gives
/// none if it passes through the body. `watch`, if set, gets the cloth as it falls.
[[nodiscard]] std::optional<PaintedMesh> drapeCover(const Underlay& underlay, double thicknessM,
                                                    const SimulationSettings::Blanket& settings, Random random,
                                                    const std::function<void(const PaintedMesh&)>& watch = {});

}  // namespace repose
