#pragma once

#include <vector>

#include "body/body_model.h"

namespace repose {

/// Places where bone lies close under the skin.
enum class Prominence { Occiput, Scapula, Shoulder, Elbow, Sacrum, IliacSpine, Trochanter, Knee, Malleolus, Heel };

struct BonyLandmark {
  Prominence prominence;
  Side side;
  int vertex;
  float radiusM;  ///< How far around the vertex the flesh is thin, on the mean body.
};

/// From the mean shape and the skeleton, so it serves any mesh.
[[nodiscard]] std::vector<BonyLandmark> findBonyLandmarks(const BodyModel& model);

/// How much soft tissue lies between the skin and the bone at each vertex, for a person of this body mass index.
[[nodiscard]] Eigen::VectorXf fleshThicknessM(const BodyModel& model, double massIndexKgPerM2);

}  // namespace repose
