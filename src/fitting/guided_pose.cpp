#include "fitting/guided_pose.h"

#include <algorithm>

#include "fitting/pose_prior.h"
#include "fitting/pose_search.h"

namespace repose::fitting {
namespace {

/// Solves the `count` cheapest of `candidates`, and gives the best of those.
Candidate bestOf(PoseProblem& problem, std::vector<Candidate> candidates, std::size_t count, int steps) {
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  candidates.resize(std::min(count, candidates.size()));
  for (Candidate& candidate : candidates) candidate = problem.solve(candidate.pose, {steps, 0.3});
  return std::ranges::min(candidates, {}, &Candidate::cost);
}

}  // namespace

Parameters followGuide(const Scene& scene, const ShapedRig& person) {
  constexpr double kFollowedCost = 10;
  const auto whole = skeletonProblem(scene, person, Scope::wholeBody());
  // The likeliest start of each posture, since joints alone hardly tell front from back before they are solved.
  std::vector<Candidate> starts;
  for (const Posture posture : {Posture::Supine, Posture::Left, Posture::Right, Posture::Prone}) {
    std::vector<Candidate> ofPosture;
    for (const Start& start : typicalStarts(scene, person, posture)) ofPosture.push_back(whole->evaluate(start.pose));
    starts.push_back(std::ranges::min(ofPosture, {}, &Candidate::cost));
  }
  Parameters pose = bestOf(*whole, starts, 3, 6).pose;

  for (const Limb limb : kArmsAndLegs) {
    const auto problem = skeletonProblem(scene, person, Scope::of(limb));
    const Candidate held = problem->evaluate(pose);
    if (problem->costs()[Term::Network] < kFollowedCost) continue;
    std::vector<Candidate> placings{held};
    for (const Parameters& typical : PosePrior::resting().typicalLimbs[static_cast<int>(limb)]) {
      placings.push_back(problem->evaluateNearby(withLimb(pose, limb, typical)));
    }
    pose = bestOf(*problem, placings, 3, 6).pose;
  }
  return whole->solve(pose, {6, 0.1}).pose;
}

std::vector<Start> firstStarts(const Scene& scene, const ShapedRig& person) {
  std::vector<Start> starts = typicalStarts(scene, person, {});
  if (scene.guide != nullptr) starts.insert(starts.begin(), {.pose = followGuide(scene, person), .isSolved = true});
  return starts;
}

}  // namespace repose::fitting
