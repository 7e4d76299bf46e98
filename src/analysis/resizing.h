#pragma once

#include "core/image.h"

namespace repose {

/// Bilinear, with zeros beyond the image.
[[nodiscard]] double valueAt(const Image<float>& image, double column, double row);
/// Bilinear, with the corner pixels of both images aligned, and no smoothing.
[[nodiscard]] Image<float> resized(const Image<float>& image, int rows, int columns);
/// A Gaussian out to four times `sigma`, with the image mirrored at its borders.
[[nodiscard]] Image<float> blurred(const Image<float>& image, double sigma);

}  // namespace repose
