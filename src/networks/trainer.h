#pragma once

#include "networks/backend.h"

namespace repose::networks {

/// On CUDA where there is one. On the CPU, a training that was stopped and resumed ends as an unbroken one does.
[[nodiscard]] TrainingSummary runTraining(const TrainingPlan& plan, const Progress& progress);

}  // namespace repose::networks
