#pragma once

#include "viz/canvas.h"
#include "viz/view.h"

namespace repose {

/// An image that `source` takes the world to, as `view` sees it. Both must be perspective, or both orthographic.
[[nodiscard]] Canvas resampled(const RgbImage& image, const Projection& source, const View& view, Colour outside);

}  // namespace repose
