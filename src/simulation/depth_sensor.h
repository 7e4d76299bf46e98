#pragma once

#include "body/depth_buffer.h"
#include "simulation/random.h"

namespace repose {

struct DepthFaults {
  float noiseM = 0;  ///< The standard deviation at 2 m, on a surface that faces the camera.
  float holeShare = 0;
  float flyingShare = 0;
};

/// What a time-of-flight camera reads of a scene that is drawn with its colours: z in whole millimetres, and 0 where
/// there is no reading. Errors lie along each pixel's ray.
[[nodiscard]] Image<float> senseDepth(const DepthBuffer& scene, const DepthFaults& faults, Random random);

}  // namespace repose
