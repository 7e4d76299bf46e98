#pragma once

#include "datasets/dataset.h"
#include "simulation/bed.h"

// Adults in fixed poses on a firm, flat bed, for tests that need to know where each limb is.
namespace repose::test {

/// The middle of the mattress's surface, straight under the cameras.
[[nodiscard]] Eigen::Vector3d bedCentre();

/// A natural supine, left or right pose on the mattress. `variant` picks it from a handful and `seed` varies it.
[[nodiscard]] Pose restingPose(const BodyModel& model, const Betas& betas, Posture posture, int variant,
                               unsigned seed = 0);

[[nodiscard]] PaintedMesh beddingUnder(const Bed& bed, const Contact& contact);

/// What good sensors record of the person, uncovered and in tight clothes.
[[nodiscard]] Sample recordPose(const BodyModel& model, const Betas& betas, const Pose& pose,
                                Modalities modalities = {}, unsigned seed = 0, double depthNoiseMm = 2);

}  // namespace repose::test
