#include "fitting/diagnosis.h"

#include <algorithm>
#include <cmath>

namespace repose::fitting {
namespace {

bool isFarEnd(int bone) {
  return bone >= joint::LeftWrist || bone == joint::LeftAnkle || bone == joint::RightAnkle || bone == joint::LeftFoot ||
         bone == joint::RightFoot || bone == joint::Head || bone == joint::Pelvis;
}

}  // namespace

double Diagnosis::disagreementCm2() const {
  double sum = 0;
  for (const LimbSigns& signs : limbs) sum += signs.disagreementCm2();
  return sum;
}

Diagnosis diagnose(const Scene& scene, PoseProblem& problem, const Parameters& pose) {
  constexpr double kCm2PerM2 = 1e4;
  Diagnosis diagnosis{.limbs = {}, .cost = problem.evaluate(pose).cost};
  const BodyState& body = problem.body();
  auto& signs = diagnosis.limbs;
  const auto signsAt = [&](int anchor) -> LimbSigns& {
    return signs[static_cast<int>(limbOf(body.anchor(anchor).bones[0]))];
  };

  std::vector<bool> isSeen(body.anchorCount());
  for (const Term term : {Term::Depth, Term::FreeSpace, Term::Mat}) {
    const double wellOffM = 0.006 + 2.5 * (term == Term::Mat ? scene.setup.matNoiseM : scene.setup.depthNoiseM);
    for (const PointResidual& residual : problem.residualsOf(term)) {
      const bool isPoint = !residual.lever.isZero();
      if (std::abs(residual.value) > wellOffM) {
        (isPoint ? signsAt(residual.anchor).unexplainedCm2 : signsAt(residual.anchor).intrudingCm2) +=
            kCm2PerM2 * residual.areaM2;
      } else if (isPoint) {
        isSeen[residual.anchor] = true;
      }
    }
  }
  std::array<int, kLimbCount> farAnchors{};
  for (int i = body.firstSkinAnchor(); i < body.anchorCount(); ++i) {
    if (!isFarEnd(body.anchor(i).bones[0])) continue;
    ++farAnchors[&signsAt(i) - signs.data()];
    signsAt(i).seenShare += isSeen[i] ? 1 : 0;
  }
  for (int limb = 0; limb < kLimbCount; ++limb) signs[limb].seenShare /= std::max(farAnchors[limb], 1);

  const auto marks = problem.residualsOf(Term::Keypoints);
  for (std::size_t i = 0; i < marks.size(); i += 2) {
    double& worst = signsAt(marks[i].anchor).markMiss;
    worst = std::max(worst, std::hypot(marks[i].value, marks[i + 1].value) / scene.setup.markNoiseM);
  }
  const auto spreads = jointSpreadsM(body, problem.equations(WithShape::No).hessian);
  for (int j = 0; j < kJointCount; ++j) {
    double& worst = signsAt(jointAnchor(j)).spreadM;
    worst = std::max(worst, spreads[j]);
  }
  return diagnosis;
}

}  // namespace repose::fitting
