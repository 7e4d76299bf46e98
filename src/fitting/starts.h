#pragma once

#include <optional>
#include <vector>

#include "fitting/energy.h"

namespace repose::fitting {

/// A pose to start a solve from, and the way round that it takes the marks.
struct Start {
  Parameters pose;
  MarkSides sides = MarkSides::AsGiven;
  double cost = 0;
  bool isSolved = false;  ///< It already follows the marks and the guide.
};

/// Lays `pose` on the bed and turns and shifts it onto the marks and the guide, or onto the depth points where there
/// are too few.
[[nodiscard]] Start placeOnPerson(const Scene& scene, const ShapedRig& person, const Parameters& pose, MarkSides sides);

/// The prior's typical poses, placed on the person, the likeliest first.
[[nodiscard]] std::vector<Start> typicalStarts(const Scene& scene, const ShapedRig& person,
                                               std::optional<Posture> posture);

}  // namespace repose::fitting
