#pragma once

#include "simulation/simulator.h"
#include "viz/scene_renderer.h"

namespace repose {

/// One moment of a simulation. At a `zoom` of 1 the whole bed just fits, with room above it for what falls.
[[nodiscard]] Canvas tableauPicture(SceneRenderer& renderer, const Tableau& tableau, const Frame& frame,
                                    const Orbit& orbit, double zoom, const Theme& theme);

}  // namespace repose
