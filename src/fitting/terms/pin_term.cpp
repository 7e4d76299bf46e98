#include "fitting/terms/pin_term.h"

namespace repose::fitting {
namespace {

Eigen::Matrix3d heldDirections(const Pin& pin) {
  return Eigen::Matrix3d::Identity() - pin.freeDirection * pin.freeDirection.transpose();
}

}  // namespace

double distanceFromPin(const Pin& pin, const Eigen::Vector3d& position) {
  return (heldDirections(pin) * (position - pin.position)).norm();
}

void PinTerm::evaluate(const BodyState& body, Residuals& out) {
  for (const Pin& pin : pins_) {
    const Eigen::Matrix3d held = heldDirections(pin);
    const Eigen::Vector3f miss = (held * (body.skeleton().positions.col(pin.joint) - pin.position)).cast<float>();
    for (int axis = 0; axis < 3; ++axis) {
      Eigen::Vector4f direction;
      direction << held.col(axis).cast<float>(), 0;
      out.add({.direction = direction,
               .value = miss[axis],
               .weight = stiffness_,
               .cost = stiffness_ * miss[axis] * miss[axis] / 2,
               .anchor = jointAnchor(pin.joint)});
    }
  }
}

}  // namespace repose::fitting
