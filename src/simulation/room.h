#pragma once

#include <Eigen/Geometry>

#include "simulation/painted_mesh.h"
#include "simulation/random.h"

namespace repose {

/// A floor, and a few things that stand around a bed and clear of its covers.
[[nodiscard]] PaintedMesh furnishRoom(const Eigen::AlignedBox2f& bed, float floorZ, Random random);

}  // namespace repose
