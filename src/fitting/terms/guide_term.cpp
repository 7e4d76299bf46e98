#include "fitting/terms/guide_term.h"

#include <algorithm>
#include <limits>

namespace repose::fitting {
namespace {

constexpr float kFreedom = 3;

/// A network that has learned from simulations is never as sure of a real person as it says.
Eigen::Array3f deviationsOf(const JointGuess& guess) {
  constexpr float kLeastM = 0.01F;
  return (guess.spreadM.array().square() + kLeastM * kLeastM).sqrt();
}

}  // namespace

Eigen::Vector4f stepToGuide(const Guide& guide, const BodyState& body, int jointIndex) {
  Eigen::Vector4f step = Eigen::Vector4f::Zero();
  if (guide.hasBuiltInJoints) step.head<3>() = body.person().rig.toBuiltInJoints.col(jointIndex).cast<float>();
  return body.worldFromRest(std::max(kJointParent[jointIndex], 0)) * step;
}

void GuideTerm::evaluate(const BodyState& body, Residuals& out) {
  const CauchyLoss loss{weight_ * (kFreedom + 3), std::sqrt(kFreedom)};
  for (int j = 0; j < kJointCount; ++j) {
    if (!scope_.bones[j]) continue;
    const Eigen::Vector4f step = stepToGuide(guide_, body, j);
    const Eigen::Vector3f position = (body.position(jointAnchor(j)) + step).head<3>();
    const JointGuess* best = &guide_.joints[j].front();
    float least = std::numeric_limits<float>::infinity();
    for (const JointGuess& guess : guide_.joints[j]) {
      const float cost = loss.cost(((position - guess.position).array() / deviationsOf(guess)).square().sum()) +
                         weight_ * std::log(guide_.joints[j].front().chance / guess.chance);
      if (cost >= least) continue;
      least = cost;
      best = &guess;
    }
    const Eigen::Array3f miss = position - best->position;
    const Eigen::Array3f deviations = deviationsOf(*best);
    const float weight = loss.weight((miss / deviations).square().sum());
    for (int axis = 0; axis < 3; ++axis) {
      out.add({.direction = Eigen::Vector4f::Unit(axis),
               .lever = step,
               .value = miss[axis],
               .weight = weight / (deviations[axis] * deviations[axis]),
               .cost = least / 3,
               .anchor = jointAnchor(j)});
    }
  }
}

std::array<double, kLimbCount> confidenceByGuide(const Guide& guide, const BodyState& body) {
  constexpr float kFarM = 0.1F;
  std::array<double, kLimbCount> confidences{};
  confidences.fill(1);
  for (int j = 0; j < kJointCount; ++j) {
    const Eigen::Vector3f position = (body.position(jointAnchor(j)) + stepToGuide(guide, body, j)).head<3>();
    double chance = 0;
    for (const JointGuess& guess : guide.joints[j]) {
      const float expectedMiss = (position - guess.position).squaredNorm() + deviationsOf(guess).square().sum();
      chance += guess.chance / (1 + std::pow(expectedMiss / (kFarM * kFarM), 2));
    }
    // The joints of a limb go astray together, so the least sure one speaks for it.
    double& confidence = confidences[static_cast<int>(limbOf(j))];
    confidence = std::min(confidence, chance);
  }
  return confidences;
}

}  // namespace repose::fitting
