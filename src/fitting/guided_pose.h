#pragma once

#include "fitting/parameters.h"
#include "fitting/scene.h"

namespace repose::fitting {

/// The pose that best follows the scene's guide, marks and pins. It reads no images.
[[nodiscard]] Parameters followGuide(const Scene& scene, const ShapedRig& person);

}  // namespace repose::fitting
