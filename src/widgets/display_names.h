#pragma once

#include <QString>

#include "datasets/dataset.h"
#include "study/records.h"

// The translated names that the window shows.
namespace repose {

[[nodiscard]] QString jointName(int joint);
[[nodiscard]] QString markName(int mark);
[[nodiscard]] QString displayName(Limb limb);
[[nodiscard]] QString displayName(Posture posture);
[[nodiscard]] QString displayName(Cover cover);
[[nodiscard]] QString displayName(Sex sex);
[[nodiscard]] QString displayName(Term term);
[[nodiscard]] QString displayName(Verdict verdict);
[[nodiscard]] QString displayName(Origin origin);
[[nodiscard]] QString displayName(FailureCause cause);
[[nodiscard]] QString displayName(Action action);
[[nodiscard]] QString displayName(Inputs inputs);
/// "Fits", or "Inferences: Blanket".
[[nodiscard]] QString displayName(Track track);
/// "Subject 12, pose 7".
[[nodiscard]] QString displayName(const PoseId& pose);
/// With its lab if the dataset has several, since labs reuse each other's numbers.
[[nodiscard]] QString displayName(const PoseId& pose, const Dataset& dataset);
/// In the user's time zone and locale.
[[nodiscard]] QString displayTime(Time time);

}  // namespace repose
