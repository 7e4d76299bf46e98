#pragma once

#include "jobs/study_bodies.h"
#include "viz/scene.h"

namespace repose {

/// A sample with what a study holds of its pose. Throws Error if the result's body model is not at hand.
[[nodiscard]] Scene sceneOf(std::shared_ptr<const Sample> sample, const PoseRecord& record, const StudyBodies& bodies);

}  // namespace repose
