#pragma once

#include <optional>

#include "datasets/camera/bed_place.h"
#include "study/study.h"

namespace repose {

/// Gives a camera's study another bed, and so another world. Every body, pin, mark and pressure image keeps its place
/// before the camera, in the histories too, and inferences become out of date. No job or review may be at work on the
/// study. Throws Error, having changed nothing, if a body model is not at hand.
void correctBed(Study& study, const BedPlace& bed);
/// The same with the bed between `corners`, or with none the bed that is found. Throws Error if there is no such bed,
/// or if the study is not a camera's.
void correctBedTo(Study& study, const std::optional<BedCorners>& corners);

}  // namespace repose
