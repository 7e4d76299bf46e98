#include "jobs/stored_fit.h"

#include "core/error.h"
#include "jobs/subject_samples.h"

namespace repose {

Betas shapeOn(const BodyModel& model, const SlpFit& fit) {
  constexpr double kJointToleranceM = 1e-3;
  Betas betas = betasOn(model, fit.betas);
  if (fit.joints) {
    const JointVectors joints = poseSkeleton(model.restJoints(betas), fit.pose).positions;
    if (!(joints - *fit.joints).isZero(kJointToleranceM)) {
      throw Error("it does not belong to {}: give the folder of the models that it was made with", model.name);
    }
  } else if (model.family != ModelFamily::Smpl) {
    throw Error("it belongs to SMPL: give the folder of your SMPL models");
  }
  return betas;
}

}  // namespace repose
