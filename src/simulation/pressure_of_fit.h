#pragma once

#include "body/body_model.h"
#include "datasets/sample.h"

namespace repose {

/// The pressure that a faultless mat would show under a fitted body on a flat mattress of middling firmness. It is on
/// the grid of the sample's mat if there is one, and else on one like SLP's, centred under the body. The body weighs
/// `massKg` if that is known, and else what its mesh does.
[[nodiscard]] MatFrame simulatePressure(const BodyModel& model, const Betas& betas, const Pose& pose,
                                        const Sample& sample, std::optional<double> massKg = std::nullopt);

/// Whether the trunk lies as it would on such a mattress, and is not propped up by a raised head end.
[[nodiscard]] bool liesFlat(const JointVectors& joints);

}  // namespace repose
