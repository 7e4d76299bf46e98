#include "jobs/pressure_of_result.h"

#include "simulation/pressure_of_fit.h"

namespace repose {

MatFrame pressureOfResult(const Study& study, const Dataset& dataset, const Sample& sample, const BodyModel& model,
                          const Betas& betas, const Pose& pose) {
  const SubjectId& subject = sample.id.pose.subject;
  const Physique physique = overridden(dataset.physique(subject), study.subject(subject).overrides);
  return simulatePressure(model, betas, pose, sample, physique.massKg);
}

}  // namespace repose
