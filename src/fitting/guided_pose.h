#pragma once

#include "fitting/starts.h"

namespace repose::fitting {

/// The pose that best follows the scene's guide, marks and pins. It reads no images.
[[nodiscard]] Parameters followGuide(const Scene& scene, const ShapedRig& person);

/// For a search from nothing: that pose if there is a guide, then the typical ones.
[[nodiscard]] std::vector<Start> firstStarts(const Scene& scene, const ShapedRig& person);

}  // namespace repose::fitting
