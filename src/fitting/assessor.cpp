#include "fitting/assessor.h"

#include <algorithm>
#include <cmath>

#include "fitting/diagnosis.h"
#include "fitting/terms/guide_term.h"

namespace repose::fitting {
namespace {

/// The chance that a joint of the limb is more than 100 mm off: a logistic regression on fits of roughened generated
/// recordings, made as docs/fitting.md says.
double riskOf(Limb limb, const LimbSigns& signs, double rivalry, double priorCost, const Setup& setup) {
  const bool isArm = limb == Limb::LeftArm || limb == Limb::RightArm;
  const double logOdds = -11.85 + 1.93 * std::log1p(signs.unexplainedCm2 / setup.toleratedPerLimbCm2()) +
                         1.18 * std::log1p(signs.intrudingCm2 / 30) + 0.62 * std::min(signs.markMiss, 4.0) +
                         0.35 * std::log(signs.spreadM / 0.01) - 2.61 * std::min(signs.seenShare, 0.25) +
                         6.59 * rivalry + 0.118 * priorCost + (isArm ? 0.68 : 0);
  return std::isnan(logOdds) ? 1 : 1 / (1 + std::exp(-logOdds));
}

/// From the model's own joints, as published, and not from where the fitter has learned that people mark them.
std::optional<double> markErrorMm(const Scene& scene, const BodyState& body) {
  if (scene.markCount() == 0) return std::nullopt;
  double sum = 0;
  for (int m = 0; m < kMarkCount; ++m) {
    const int anchor = m == mark::HeadTop ? markAnchor(m) : jointAnchor(kMarkJoint[m]);
    if (scene.keypoints[m]) sum += missBy(*scene.keypoints[m], body.position(anchor)).norm();
  }
  return 1000 * sum / scene.markCount();
}

std::optional<double> meanDistanceMm(std::span<const PointResidual> residuals) {
  if (residuals.empty()) return std::nullopt;
  double sum = 0;
  for (const PointResidual& residual : residuals) sum += std::abs(residual.value);
  return 1000 * sum / static_cast<double>(residuals.size());
}

}  // namespace

Assessment assessPose(const Scene& scene, const ShapedRig& person, const Parameters& pose, const Rivalries& rivalries) {
  constexpr double kRiskWorthALook = 0.05;
  const auto problem = scene.camera || scene.mat ? bodyProblem(scene, person, kFine)
                                                 : skeletonProblem(scene, person, Scope::wholeBody());
  std::array<double, kLimbCount> confidences{};
  if (scene.showsSkin()) {
    const Diagnosis diagnosis = diagnose(scene, *problem, pose);
    for (int i = 0; i < kLimbCount; ++i) {
      const auto limb = static_cast<Limb>(i);
      confidences[i] = 1 - riskOf(limb, diagnosis[limb], rivalries[i], problem->costs()[Term::PosePrior], scene.setup);
    }
  } else {
    std::ignore = problem->evaluate(pose);
    confidences = confidenceByGuide(*scene.guide, problem->body());
    // The images mend about half of what the network was unsure of.
    if (scene.camera) std::ranges::for_each(confidences, [](double& confidence) { confidence = (1 + confidence) / 2; });
  }
  const auto least = std::ranges::min_element(confidences);
  return {.quality = std::ranges::fold_left(confidences, 1.0, std::multiplies()),
          .doubtfulLimb = *least < 1 - kRiskWorthALook ? std::optional(static_cast<Limb>(least - confidences.begin()))
                                                       : std::nullopt,
          .markErrorMm = markErrorMm(scene, problem->body()),
          .depthErrorMm = meanDistanceMm(problem->residualsOf(Term::Depth)),
          .costs = problem->costs(),
          .limbConfidence = confidences};
}

}  // namespace repose::fitting
