#pragma once

#include "core/image.h"
#include "datasets/keypoints.h"

namespace repose::fitting {

/// Finds pillows, wedges and folded bedding, which would otherwise draw a limb to them. Unlike a limb they are broad
/// and flat, and unlike the trunk they lie away from the marks.
///
/// `heightM` is above the mattress, in pixels `pitchM` apart, and counts only where `isRaised`. `marks` are in its
/// pixels.
[[nodiscard]] Image<bool> findClutter(const Image<float>& heightM, const Image<bool>& isRaised, float pitchM,
                                      const std::array<std::optional<Eigen::Vector2f>, kMarkCount>& marks);

}  // namespace repose::fitting
