#pragma once

#include "simulation/painted_mesh.h"

namespace repose {

/// Whether any of `points` has some of `cover` below it and none above it. Exact, between the cover's vertices too.
[[nodiscard]] bool pierces(const Eigen::Matrix3Xf& points, const PaintedMesh& cover);

}  // namespace repose
