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
constexpr double kAnyMargin = std::numeric_limits<double>::infinity();

/// A search only has to tell minima apart, so its solves stop at a larger gain than the last one does.
constexpr double kSearchGain = 0.5;
constexpr Detail kLimbSearch{.skinCount = 500, .pointSpacingM = 0.04F, .blurM = 0.03F, .pinSlackM = 0.02F};
/// A start that trails the best by more than this cost, times the number to keep, is dropped halfway.
constexpr int kBodyMarginPerKept = 20;
constexpr int kLimbMarginPerKept = 10;
constexpr Breadth kUsualBodyBreadth{3, 2};
constexpr Breadth kUsualLimbBreadth{8, 3};

double largestDistance(const JointVectors& first, const JointVectors& second) {
  return std::sqrt((first - second).colwise().squaredNorm().maxCoeff());
}

/// Keeps the best `count` that differ from each other and are within `margin` of the very best.
void keepBest(const PoseSearch& search, std::vector<Candidate>& candidates, std::size_t count,
              double margin = kAnyMargin) {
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
  for (Candidate& candidate : candidates) candidate = problem.solve(candidate.pose, {steps, kSearchGain});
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
  for (const Start& start : starts.first(std::min<std::size_t>(starts.size(), 2 * breadth.first))) {
    const auto marks = marksProblem(scene_, person_, start.sides, start.pose);
    candidates.push_back(problem->evaluate(start.isSolved ? start.pose : marks->solve(start.pose, {8, 1}).pose));
  }
  keepBest(*this, candidates, breadth.first);
  solveEach(*problem, candidates, 4);
  keepBest(*this, candidates, breadth.second, kBodyMarginPerKept * breadth.second);
  solveEach(*problem, candidates, 8);
  keepBest(*this, candidates, breadth.second);
  return candidates;
}

std::vector<Candidate> PoseSearch::placingsOf(Limb limb, const Parameters& pose, Breadth breadth) const {
  const auto coarse = limbProblem(scene_, person_, kLimbSearch, limb, pose);
  std::ignore = coarse->evaluate(pose);
  std::vector<Candidate> candidates;
  for (const Parameters& typical : PosePrior::resting().typicalLimbs[static_cast<int>(limb)]) {
    candidates.push_back(coarse->evaluateNearby(withLimb(pose, limb, typical)));
  }
  keepBest(*this, candidates, breadth.first);
  solveEach(*coarse, candidates, 4);
  keepBest(*this, candidates, breadth.second, kLimbMarginPerKept * breadth.second);
  candidates.push_back({pose});
  // A hand or a foot is too small for the coarse problem to choose between its ways of bending.
  const bool isArm = limb == Limb::LeftArm || limb == Limb::RightArm;
  for (const double way : {-1, 1}) {
    Parameters bent = pose;
    bent.segment<3>(firstParameterOf(Scope::of(limb).joints.back())) =
        isArm ? Eigen::Vector3d(0, 0, 0.7 * way) : Eigen::Vector3d(0.3 + 0.6 * way, 0, 0);
    candidates.push_back({bent});
  }
  solveEach(*limbProblem(scene_, person_, kMedium, limb, pose), candidates, 8);
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

bool PoseSearch::isInDoubt(const LimbSigns& signs) const {
  constexpr double kLargestMarkMiss = 4;
  constexpr double kLargestSpreadM = 0.018;
  constexpr double kLeastSeenShare = 0.14;
  return signs.disagreementCm2() > scene_.setup.toleratedPerLimbCm2() || signs.markMiss > kLargestMarkMiss ||
         signs.spreadM > kLargestSpreadM || signs.seenShare < kLeastSeenShare;
}

double PoseSearch::rivalryOf(const Candidate& held, std::span<const Candidate> rivals) const {
  // The costs count correlated points as independent, so a margin means much less than its size suggests.
  constexpr double kTellingMargin = 10;
  double rivalry = 0;
  for (const Candidate& rival : rivals) {
    const double difference = std::min(separationM(held.pose, rival.pose) / (1.3 * kClearlyDifferentM), 1.0);
    rivalry = std::max(rivalry, difference * std::exp(-std::max(rival.cost - held.cost, 0.0) / kTellingMargin));
  }
  return rivalry;
}

Mended PoseSearch::retryLimbs(const Parameters& pose) const {
  const auto problem = bodyProblem(scene_, person_, kMedium);
  Mended result{pose, diagnose(scene_, *problem, pose), {}};
  // A limb that moves can free the points that another needs, so that one gets a second turn.
  for (int round = 0; round < 2; ++round) {
    const Parameters before = result.pose;
    for (const Limb limb : kArmsAndLegs) {
      if (!isInDoubt(result.diagnosis[limb])) continue;
      const std::vector<Candidate> placings = placingsOf(limb, result.pose, kUsualLimbBreadth);
      result.pose = placings.front().pose;
      result.rivalries[static_cast<int>(limb)] = rivalryOf(placings.front(), placings);
    }
    if (separationM(before, result.pose) < kSamePoseM) break;
    result.pose = problem->solve(result.pose, {6, kSearchGain}).pose;
    result.diagnosis = diagnose(scene_, *problem, result.pose);
  }
  return result;
}

Rivalries PoseSearch::rivalries(const Parameters& pose) const {
  const Diagnosis diagnosis = diagnose(scene_, *bodyProblem(scene_, person_, kMedium), pose);
  Rivalries result{};
  for (const Limb limb : kArmsAndLegs) {
    if (!isInDoubt(diagnosis[limb])) continue;
    result[static_cast<int>(limb)] = rivalryOf(limbProblem(scene_, person_, kMedium, limb, pose)->evaluate(pose),
                                               placingsOf(limb, pose, kUsualLimbBreadth));
  }
  return result;
}

Mended PoseSearch::find(std::span<const Start> starts, int mostRivals) {
  const Parameters first = settle(fromStarts(starts, kUsualBodyBreadth).front().pose, kMedium, 4);
  scaleMatTo(first);
  Mended best = retryLimbs(first);
  const auto isAcceptable = [&] { return best.diagnosis.disagreementCm2() < scene_.setup.toleratedInAllCm2(); };
  if (isAcceptable() || mostRivals == 0) return best;
  for (const Candidate& other : fromStarts(starts, kWideBreadth)) {
    if (separationM(other.pose, first) < kClearlyDifferentM) continue;
    const Mended rival = retryLimbs(settle(other.pose, kMedium, 4));
    if (rival.diagnosis.cost < best.diagnosis.cost) best = rival;
    if (isAcceptable() || --mostRivals == 0) break;
  }
  return best;
}

Parameters PoseSearch::solveLimb(Limb limb, const Parameters& start) const {
  return limbProblem(scene_, person_, kCoarse, limb, start)->solve(start, {20, 0.1}).pose;
}

Parameters PoseSearch::settle(const Parameters& start, const Detail& detail, int steps) const {
  const auto problem = bodyProblem(scene_, person_, detail);
  if (detail.blurM == 0) problem->body().bulgeAs(start);
  return problem->solve(start, {steps, 0.2}).pose;
}

void PoseSearch::scaleMatTo(const Parameters& pose) {
  if (!scene_.mat) return;
  BodyState body(person_, kMedium.skinCount, Scope::wholeBody().bones);
  body.moveTo(pose);
  scene_.scaleMat(MatAlignment(scene_, body).sinkFactor());
}

Parameters PoseSearch::polish(const Parameters& start) {
  const Parameters pose = settle(start, kMedium, 4);
  scaleMatTo(pose);
  return settle(pose, kFine, 10);
}

}  // namespace repose::fitting
