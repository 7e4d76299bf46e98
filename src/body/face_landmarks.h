#pragma once

#include "body/body_model.h"

namespace repose {

/// Vertices of a model. Left and right are the person's own.
struct FaceLandmarks {
  int nose = 0;
  int leftEye = 0;
  int rightEye = 0;
  int leftEar = 0;
  int rightEar = 0;
};

/// From the shape of the mean head, so it serves any mesh.
[[nodiscard]] FaceLandmarks findFaceLandmarks(const BodyModel& model);

}  // namespace repose
