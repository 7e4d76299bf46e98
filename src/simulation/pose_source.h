#pragma once

#include <array>
#include <vector>

#include "body/skeleton.h"
#include "simulation/random.h"

namespace repose {

/// Draws joint angles around those of real resting poses. The head points up the bed, and the translation is zero.
class PoseSource {
 public:
  /// The built-in prior serves for each posture that `examples` lacks.
  PoseSource(const std::vector<Pose>& examples, double spread);

  /// The more draws were `refused` before, the farther this one strays, until it leaves the examples for the prior.
  [[nodiscard]] Pose draw(Posture posture, int refused, Random& random) const;

 private:
  [[nodiscard]] Pose drawProne(int refused, Random& random) const;

  std::array<std::vector<Pose>, 4> examples_;
  double spread_;
};

/// How far the pelvis is turned about the body's long axis: 0 supine, and π/2 on the left side.
[[nodiscard]] double rollOf(const Pose& pose);
[[nodiscard]] Pose withRoll(const Pose& pose, double roll);

}  // namespace repose
