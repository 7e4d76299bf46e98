#pragma once

#include "datasets/sample.h"

namespace repose::published {

/// The distance at which the networks expect the bed.
inline constexpr float kBedMm = 2101;

/// The networks' 128×54 input, in mm from the camera, cleaned as the authors do it. The sample must have depth.
[[nodiscard]] Image<float> depthInput(const Sample& sample);
/// From the world's z to that input's, for a bed at another distance too. 0 stays "no reading".
[[nodiscard]] Image<float> inInputMillimetres(const Image<float>& zM, const Sample& sample);

}  // namespace repose::published
