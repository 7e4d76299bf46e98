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
  constexpr double kFollowedCost = 3;
  const auto whole = skeletonProblem(scene, person, Scope::wholeBody());
  std::vector<Candidate> starts;
  for (const Start& start : typicalStarts(scene, person, {})) starts.push_back(whole->evaluate(start.pose));
  Parameters pose = bestOf(*whole, starts, 2, 6).pose;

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

}  // namespace repose::fitting
