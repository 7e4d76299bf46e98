#include "fitting/terms/pose_prior_term.h"

namespace repose::fitting {

void PosePriorTerm::evaluate(const BodyState& body, Residuals& out) {
  const Parameters deviation = component_->deviation(body.parameters());
  const Parameters pull = component_->precision * deviation;
  const double squaredDistance = deviation.dot(pull);
  out.cost += weight_ * prior_.cost(*component_, squaredDistance);
  out.priorWeight = weight_ * prior_.weight(squaredDistance);
  out.priorPrecision = &component_->precision;
  out.gradient += out.priorWeight * pull;
}

}  // namespace repose::fitting
