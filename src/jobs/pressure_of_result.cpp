#include "jobs/pressure_of_result.h"

#include "jobs/subject_samples.h"
#include "simulation/pressure_of_fit.h"

namespace repose {

MatFrame pressureOfResult(const Study& study, const Dataset& dataset, const Sample& sample, const BodyModel& model,
                          const Betas& betas, const Pose& pose) {
  return simulatePressure(model, betas, pose, sample, physiqueOf(study, dataset, sample.id.pose.subject).massKg);
}

}  // namespace repose
