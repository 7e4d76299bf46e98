#pragma once

#include "datasets/keypoints.h"
#include "fitting/guide.h"

namespace repose::fitting {

/// What a guide says lies under a point that the camera sees.
struct Underneath {
  float bodyChance = 0;
  float gapM = 0;
  float spreadM = 0;
};
[[nodiscard]] Underneath underneath(const Guide& guide, const Eigen::Vector4f& point);

/// Whether the guide sees anything lying over the person.
[[nodiscard]] bool seesCover(const Guide& guide);

/// Marks at the likeliest joints, to outline the person with.
[[nodiscard]] Keypoints marksOf(const Guide& guide);

}  // namespace repose::fitting
