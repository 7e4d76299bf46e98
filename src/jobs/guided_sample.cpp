#include "jobs/guided_sample.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace repose {

GuidedSample guidedForFit(Sample sample) {
  const bool isMarked = 2 * std::ranges::count(sample.keypoints, std::optional<Keypoint>()) <= kMarkCount;
  // A fit is never replaced, so it waits for a damaged depth file to be mended.
  const bool lostDepth = !sample.depth && !sample.problems.empty();
  GuidedSample guided{std::move(sample), nullptr};
  if (!lostDepth && (!isMarked || guided.sample.id.cover != Cover::Uncovered)) guided.guide = guideFor(guided.sample);
  return guided;
}

GuidedSample guidedForInference(Sample sample, Inputs inputs) {
  auto kept = withOnly(inputs, sample);
  if (!kept) {
    sample.keypoints = {};
    return {std::move(sample), std::unexpected(kept.error())};
  }
  auto guide = guideFor(*kept);
  return {std::move(*kept), std::move(guide)};
}

Inputs inputsOf(const Sample& sample) {
  if (!sample.mat) return Inputs::Depth;
  return sample.depth ? Inputs::DepthAndMat : Inputs::Mat;
}

FailureCause causeOf(InferenceFailure failure) {
  switch (failure) {
    case InferenceFailure::NoDepth:
      return FailureCause::NoDepth;
    case InferenceFailure::NoMat:
      return FailureCause::NoMat;
    case InferenceFailure::EmptyBed:
      return FailureCause::EmptyBed;
    case InferenceFailure::UnlikeABed:
      return FailureCause::UnlikeABed;
  }
  std::unreachable();
}

Failure failureOf(FailureCause cause, const Sample& sample) {
  return {cause, sample.problems | std::views::join_with(std::string_view("; ")) | std::ranges::to<std::string>()};
}

}  // namespace repose
