#pragma once

#include <array>

#include "fitting/pose_problem.h"
#include "fitting/scene.h"

namespace repose::fitting {

/// The signs that one part of a fit may be wrong.
struct LimbSigns {
  double unexplainedCm2 = 0;  ///< Depth and mat points that lie nearest to this limb and yet well off its skin.
  double intrudingCm2 = 0;    ///< Skin that is well inside the space that the camera or the mat found empty.
  double markMiss = 0;        ///< Of its worst mark, in units of the marks' noise.
  double spreadM = 0;         ///< The standard deviation of its least certain joint.
  double seenShare = 0;       ///< Of the skin of its far end, how much some point lies on.

  [[nodiscard]] double disagreementCm2() const { return unexplainedCm2 + intrudingCm2; }
};

struct Diagnosis {
  std::array<LimbSigns, kLimbCount> limbs;
  double cost = 0;

  [[nodiscard]] const LimbSigns& operator[](Limb limb) const { return limbs[static_cast<int>(limb)]; }
  [[nodiscard]] double disagreementCm2() const;
};

/// `problem` holds every term for the whole body.
[[nodiscard]] Diagnosis diagnose(const Scene& scene, PoseProblem& problem, const Parameters& pose);

}  // namespace repose::fitting
