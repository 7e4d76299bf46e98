#include "fitting/assessor.h"

#include <algorithm>

#include "fitting/diagnosis.h"

namespace repose::fitting {

Assessment assessPose(const Scene& scene, const ShapedRig& person, const Parameters& pose,
                      const RivalMargins& margins) {
  const auto problem = bodyProblem(scene, person, kMedium);
  const auto signs = diagnose(scene, *problem, pose).limbs;
  if (getenv("FEAT")) {
    printf("F");
    for (int l = 0; l < 6; ++l)
      printf(" %.1f %.1f %.2f %.4f %.2f %.1f", signs[l].unexplainedCm2, signs[l].intrudingCm2, signs[l].markMiss,
             signs[l].spreadM, signs[l].seenShare, std::min(margins[l], 99.0));
    printf(" %.1f %.4f %.4f\n", problem->costs()[Term::PosePrior], scene.setup.depthNoiseM,
           scene.setup.usualDisagreementCm2);
  }
  const BodyState& body = problem->body();
  Assessment assessment;
  assessment.costs = problem->costs();

  double markSum = 0;
  for (int m = 0; m < kMarkCount; ++m) {
    const int anchor = m == mark::HeadTop ? markAnchor(m) : jointAnchor(kMarkJoint[m]);
    if (scene.keypoints[m]) markSum += missBy(*scene.keypoints[m], body.position(anchor)).norm();
  }
  if (scene.markCount() > 0) assessment.markErrorMm = 1000 * markSum / scene.markCount();
  const auto depth = problem->residualsOf(Term::Depth);
  double depthSum = 0;
  for (const PointResidual& residual : depth) depthSum += std::abs(residual.value);
  if (!depth.empty()) assessment.depthErrorMm = 1000 * depthSum / static_cast<double>(depth.size());

  const auto closest = std::ranges::min_element(margins);
  assessment.quality = 1 / (1 + std::exp(-*closest / 4));
  if (assessment.quality < 0.9) assessment.doubtfulLimb = static_cast<Limb>(closest - margins.begin());
  return assessment;
}

}  // namespace repose::fitting
