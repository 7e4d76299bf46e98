#pragma once

#include "body/body_model.h"
#include "datasets/sample.h"

// Adults at rest on a bed that stands where danaLab's does.
namespace repose {

/// A natural supine, left or right pose on the mattress. `variant` picks it from a handful and `seed` varies it.
[[nodiscard]] Pose restingPose(const BodyModel& model, const Betas& betas, Posture posture, int variant,
                               unsigned seed = 0);

/// `pose` moved to the middle of the bed and lowered until the mattress bears the body's weight.
[[nodiscard]] Pose laidOnMattress(const BodyModel& model, const Betas& betas, Pose pose);

/// The pressure in each cell of SLP's mat, which grows with how far the body sinks in there.
[[nodiscard]] Image<float> mattressPressureKpa(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces);

[[nodiscard]] Projection typicalMatProjection();
/// The middle of the mattress's surface.
[[nodiscard]] Eigen::Vector3d typicalBedCentre();

}  // namespace repose
