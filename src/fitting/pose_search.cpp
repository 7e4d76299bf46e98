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
constexpr double kNoRival = std::numeric_limits<double>::infinity();

const Breadth kUsualBodyBreadth{(size_t)TUNE(B1, 3), (size_t)TUNE(B2, 2)};
const Breadth kUsualLimbBreadth{(size_t)TUNE(LB1, 10), (size_t)TUNE(LB2, 4)};

double largestDistance(const JointVectors& first, const JointVectors& second) {
  return std::sqrt((first - second).colwise().squaredNorm().maxCoeff());
}

/// Keeps the best `count` that differ from each other and are within `margin` of the very best.
void keepBest(const PoseSearch& search, std::vector<Candidate>& candidates, std::size_t count,
              double margin = kNoRival) {
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  std::vector<Candidate> kept;
  std::vector<JointVectors> keptJoints;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == count || candidate.cost > candidates.front().cost + margin) break;
    const JointVectors joints = search.joints(candidate.pose);
    if (std::ranges::any_of(keptJoints, [&](const auto& other) { return largestDistance(joints, other) < kSamePoseM; }))
      continue;
    kept.push_back(candidate);
    keptJoints.push_back(joints);
  }
  candidates = std::move(kept);
}

void solveEach(PoseProblem& problem, std::vector<Candidate>& candidates, int steps) {
  for (Candidate& candidate : candidates) candidate = problem.solve(candidate.pose, {steps, TUNE(LG, 0.5)});
}

}  // namespace

JointVectors PoseSearch::joints(const Parameters& pose) const {
  return poseSkeleton(person_.restJoints, toPose(pose, person_.restJoints.col(0))).positions;
}

double PoseSearch::separationM(const Parameters& first, const Parameters& second) const {
  return largestDistance(joints(first), joints(second));
}

std::vector<Candidate> PoseSearch::fromStarts(std::span<const Start> starts, Breadth breadth) const {
  const auto problem = bodyProblem(scene_, person_, kCoarse);
  std::vector<Candidate> candidates;
  for (const Start& start : starts.first(std::min<std::size_t>(starts.size(), TUNE(EXTRA, 2) * breadth.first))) {
    const auto marks = marksProblem(scene_, person_, start.sides, start.pose);
    candidates.push_back(problem->evaluate(marks->solve(start.pose, {(int)TUNE(S0, 8), TUNE(G0, 1)}).pose));
  }
  keepBest(*this, candidates, breadth.first);
  solveEach(*problem, candidates, TUNE(S1, 4));
  keepBest(*this, candidates, breadth.second, TUNE(M1, 20) * breadth.second);
  solveEach(*problem, candidates, TUNE(S2, 8));
  keepBest(*this, candidates, breadth.second);
  return candidates;
}

std::vector<Candidate> PoseSearch::placingsOf(Limb limb, const Parameters& pose, Breadth breadth) const {
  const auto coarse =
      limbProblem(scene_, person_, Detail{(int)TUNE(LN, 500), TUNE(LS, 0.04F), TUNE(LB, 0.03F), 0.02F}, limb, pose);
  std::ignore = coarse->evaluate(pose);
  std::vector<Candidate> candidates;
  for (const Parameters& typical : PosePrior::resting().typicalLimbs[static_cast<int>(limb)]) {
    candidates.push_back(coarse->evaluateNearby(withLimb(pose, limb, typical)));
  }
  keepBest(*this, candidates, breadth.first);
  solveEach(*coarse, candidates, TUNE(L1, 4));
  keepBest(*this, candidates, breadth.second, TUNE(M2, 10) * breadth.second);
  candidates.push_back({pose});
  solveEach(*limbProblem(scene_, person_, kMedium, limb, pose), candidates, TUNE(L2, 8));
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

bool PoseSearch::isInDoubt(const LimbSigns& signs) const {
  return signs.disagreementCm2() > TUNE(D1, 20) + TUNE(D2, 0.2) * scene_.setup.usualDisagreementCm2 ||
         signs.markMiss > TUNE(D3, 4) || signs.spreadM > TUNE(D4, 0.022) || signs.seenShare < TUNE(D5, 0.15);
}

double PoseSearch::marginOver(const Candidate& held, std::span<const Candidate> rivals) const {
  const auto rival = std::ranges::find_if(
      rivals, [&](const Candidate& other) { return separationM(held.pose, other.pose) > kClearlyDifferentM; });
  return rival == rivals.end() ? kNoRival : rival->cost - held.cost;
}

Mended PoseSearch::retryLimbs(const Parameters& pose) const {
  const auto problem = bodyProblem(scene_, person_, kMedium);
  Mended result{pose, diagnose(scene_, *problem, pose), {}};
  result.margins.fill(kNoRival);
  // A limb that moves can free the points that another needs, so that one gets a second turn.
  for (int round = 0; round < TUNE(PASSES, 2); ++round) {
    const Parameters before = result.pose;
    for (const Limb limb : kArmsAndLegs) {
      if (!isInDoubt(result.diagnosis[limb])) continue;
      const std::vector<Candidate> placings = placingsOf(limb, result.pose, kUsualLimbBreadth);
      result.pose = placings.front().pose;
      result.margins[static_cast<int>(limb)] = marginOver(placings.front(), placings);
    }
    if (separationM(before, result.pose) < kSamePoseM) break;
    result.pose = problem->solve(result.pose, {(int)TUNE(S3, 6), TUNE(LG, 0.5)}).pose;
    result.diagnosis = diagnose(scene_, *problem, result.pose);
  }
  return result;
}

RivalMargins PoseSearch::rivalMargins(const Parameters& pose) const {
  const Diagnosis diagnosis = diagnose(scene_, *bodyProblem(scene_, person_, kMedium), pose);
  RivalMargins margins;
  margins.fill(kNoRival);
  for (const Limb limb : kArmsAndLegs) {
    if (!isInDoubt(diagnosis[limb])) continue;
    margins[static_cast<int>(limb)] = marginOver(limbProblem(scene_, person_, kMedium, limb, pose)->evaluate(pose),
                                                 placingsOf(limb, pose, kUsualLimbBreadth));
  }
  return margins;
}

Mended PoseSearch::find(std::span<const Start> starts) {
  const Parameters first = settle(fromStarts(starts, kUsualBodyBreadth).front().pose, kMedium, TUNE(S6, 4));
  scaleMatTo(first);
  Mended best = retryLimbs(first);
  const auto isAcceptable = [&] {
    return best.diagnosis.disagreementCm2() < TUNE(E1, 150) + TUNE(E2, 1.5) * scene_.setup.usualDisagreementCm2;
  };
  if (getenv("DBG")) {
    printf("D %.0f %.0f", best.diagnosis.disagreementCm2(), scene_.setup.usualDisagreementCm2);
    for (auto& s : best.diagnosis.limbs)
      printf(" %.1f %.1f %.2f %.4f %.2f", s.unexplainedCm2, s.intrudingCm2, s.markMiss, s.spreadM, s.seenShare);
    puts("");
  }
  if (isAcceptable()) return best;
  int tries = TUNE(E3, 3);
  for (const Candidate& other : fromStarts(starts, kWideBreadth)) {
    if (separationM(other.pose, first) < kClearlyDifferentM) continue;
    const Mended rival = retryLimbs(settle(other.pose, kMedium, TUNE(S6, 4)));
    if (rival.diagnosis.cost < best.diagnosis.cost) best = rival;
    if (isAcceptable() || --tries == 0) break;
  }
  return best;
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
