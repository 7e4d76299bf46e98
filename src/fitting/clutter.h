#pragma once

#include "core/image.h"
#include "fitting/marked_outline.h"

namespace repose::fitting {

/// Finds what would draw a limb to it and is not the person. Pillows, wedges and folded bedding are broad and flat,
/// unlike a limb, and away from the marks, unlike the trunk. A headboard, a rail or a table stands apart from what the
/// marks outline. Finds nothing if the marks do not show the trunk.
///
/// `heightM` is above the mattress, in pixels `pitchM` apart, and counts only where `isRaised`.
[[nodiscard]] Image<bool> findClutter(const Image<float>& heightM, const Image<bool>& isRaised, float pitchM,
                                      const MarkedOutline& outline);

}  // namespace repose::fitting
