#pragma once

#include "fitting/fit.h"
#include "fitting/pose_search.h"

namespace repose::fitting {

[[nodiscard]] Assessment assessPose(const Scene& scene, const ShapedRig& person, const Parameters& pose,
                                    const Rivalries& rivalries);

}  // namespace repose::fitting
