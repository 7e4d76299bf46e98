#include "fitting/pose_search.h"

#include <algorithm>
#include <limits>

#include "fitting/mat_alignment.h"

namespace repose::fitting {
namespace {

/// Poses nearer than this will end in the same minimum.
constexpr double kSamePoseM = 0.06;
/// A fit with a joint this far off needs a reviewer.
constexpr double kClearlyDifferentM = 0.1;

}  // namespace

double PoseSearch::separationM(const Parameters& first, const Parameters& second) const {
  const auto joints = [&](const Parameters& pose) {
    return poseSkeleton(person_.restJoints, toPose(pose, person_.restJoints.col(0))).positions;
  };
  return (joints(first) - joints(second)).colwise().norm().maxCoeff();
}

namespace {

/// Keeps the best `count` that differ from each other and are within `margin` of the very best.
void keepBest(const PoseSearch& search, std::vector<Candidate>& candidates, std::size_t count, double margin) {
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == count || candidate.cost > candidates.front().cost + margin) break;
    const auto isSame = [&](const Candidate& other) {
      return search.separationM(candidate.pose, other.pose) < kSamePoseM;
    };
    if (std::ranges::none_of(kept, isSame)) kept.push_back(candidate);
  }
  candidates = std::move(kept);
}

void solveEach(PoseProblem& problem, std::vector<Candidate>& candidates, int steps) {
  for (Candidate& candidate : candidates) candidate = problem.solve(candidate.pose, {steps, TUNE(LG, 0.5)});
}

}  // namespace

std::vector<Candidate> PoseSearch::fromStarts(std::span<const Start> starts, Breadth breadth) const {
  const auto problem = bodyProblem(scene_, person_, kCoarse);
  std::vector<Candidate> candidates;
  for (const Start& start : starts.first(std::min<std::size_t>(starts.size(), breadth.first + TUNE(EXTRA, 4)))) {
    candidates.push_back(problem->evaluate(
        marksProblem(scene_, person_, start.sides, start.pose)->solve(start.pose, {(int)TUNE(S0, 4), 0.5}).pose));
  }
  keepBest(*this, candidates, breadth.first, 1e9);
  solveEach(*problem, candidates, TUNE(S1, 4));
  keepBest(*this, candidates, breadth.second, TUNE(M1, 150));
  solveEach(*problem, candidates, TUNE(S2, 8));
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

std::vector<Candidate> PoseSearch::placingsOf(Limb limb, const Parameters& pose, Breadth breadth) const {
  const auto wide =
      limbProblem(scene_, person_, Detail{(int)TUNE(LN, 500), TUNE(LS, 0.04F), TUNE(LB, 0.03F), 0.02F}, limb, pose);
  std::vector<Candidate> candidates{wide->evaluate(pose)};
  candidates.clear();
  for (const Parameters& typical : PosePrior::resting().typicalLimbs[static_cast<int>(limb)]) {
    candidates.push_back(wide->evaluateNearby(withLimb(pose, limb, typical)));
  }
  keepBest(*this, candidates, breadth.first, 1e9);
  solveEach(*wide, candidates, TUNE(L1, 4));
  keepBest(*this, candidates, breadth.second, TUNE(M2, 60));
  candidates.insert(candidates.begin(), {pose});
  solveEach(*limbProblem(scene_, person_, kMedium, limb, pose), candidates, TUNE(L2, 8));
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

Parameters PoseSearch::retryLimbs(Parameters pose, RivalMargins& margins) const {
  margins.fill(std::numeric_limits<double>::infinity());
  for (int pass = 0; pass < TUNE(PASSES, 2); ++pass) {
    const Parameters before = pose;
    for (const Limb limb : kArmsAndLegs) {
      const std::vector<Candidate> placings = placingsOf(limb, pose, {(size_t)TUNE(LB1, 10), (size_t)TUNE(LB2, 4)});
      pose = placings.front().pose;
      const auto rival = std::ranges::find_if(
          placings, [&](const Candidate& other) { return separationM(pose, other.pose) > kClearlyDifferentM; });
      margins[static_cast<int>(limb)] =
          rival == placings.end() ? std::numeric_limits<double>::infinity() : rival->cost - placings.front().cost;
    }
    if (separationM(before, pose) < kSamePoseM) break;
    pose = settle(pose, kMedium, TUNE(S3, 6));
  }
  return pose;
}

Parameters PoseSearch::solveLimb(Limb limb, const Parameters& start) const {
  return limbProblem(scene_, person_, kCoarse, limb, start)->solve(start, {20, 0.1}).pose;
}

Parameters PoseSearch::settle(const Parameters& start, const Detail& detail, int steps) const {
  const auto problem = bodyProblem(scene_, person_, detail);
  if (detail.blurM == 0) problem->body().bulgeAs(start);
  return problem->solve(start, {steps, TUNE(FG, 0.2)}).pose;
}

void PoseSearch::scaleMatTo(const Parameters& pose) {
  if (!scene_.mat) return;
  BodyState body(person_, kMedium.skinCount, Scope::wholeBody().bones);
  body.moveTo(pose);
  scene_.scaleMat(MatAlignment(scene_, body).sinkFactor());
}

Parameters PoseSearch::polish(const Parameters& start) {
  const Parameters pose = settle(start, kMedium, TUNE(S4, 4));
  scaleMatTo(pose);
  return settle(pose, kFine, TUNE(S5, 10));
}

}  // namespace repose::fitting
