#pragma once

#include "datasets/sample.h"

namespace repose {

/// `mat` on another grid, with the same force where the grids overlap, and 0 beyond its own. Nothing saturates there.
[[nodiscard]] MatFrame resampled(const MatFrame& mat, const Projection& grid, int rows, int columns);

/// The area of the cell in the middle of the mat.
[[nodiscard]] double cellAreaM2(const MatFrame& mat);

}  // namespace repose
