#pragma once

#include "viz/caption.h"

namespace repose {

/// One of a scene's pressures, ready to draw. All that are in kPa share one scale, so that they can be compared.
struct PressureMap {
  MatFrame mat;
  ColourScale scale;
  std::string nameOnSkin;  ///< For the scale under a body, where no title says whose pressure it is.

  /// Where a value in the scale's unit lies on it, from 0 to 1.
  [[nodiscard]] float shareOf(float value) const {
    return static_cast<float>((value - scale.low) / (scale.high - scale.low));
  }
};

/// `kind` is a mat that the scene has.
[[nodiscard]] PressureMap pressureMap(const Scene& scene, ImageKind kind, const Wording& wording);
/// Says whether it is measured, rescaled, simulated or inferred. `kind` is a mat, which the scene need not have.
[[nodiscard]] std::string pressureTitle(const Scene& scene, ImageKind kind, const Wording& wording);

}  // namespace repose
