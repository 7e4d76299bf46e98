#pragma once

#include "jobs/study_bodies.h"
#include "viz/scene.h"

namespace repose {

/// A sample with what a study holds of its pose. Throws Error if the result's body model is not at hand.
[[nodiscard]] Scene sceneOf(std::shared_ptr<const Sample> sample, const PoseRecord& record, const StudyBodies& bodies);

/// Null unless the record has an inference. Throws Error if its pressure is damaged.
[[nodiscard]] std::shared_ptr<const MatFrame> inferredMatOf(const PoseRecord& record);
/// As far as it is known, and else as it was inferred, or as the fitted body weighs.
[[nodiscard]] double massKgOf(const Physique& known, const Result& result, const BodyModel& model);

}  // namespace repose
