#include "study/records.h"

#include <algorithm>
#include <format>
#include <random>
#include <utility>

#include "datasets/names.h"

namespace repose {
namespace {

// Eigen compares only vectors of one size.
bool equal(const Eigen::VectorXd& a, const Eigen::VectorXd& b) { return a.size() == b.size() && a == b; }

}  // namespace

Time timeNow() { return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()); }

std::int64_t newVersionId() {
  thread_local std::random_device device;
  return std::uniform_int_distribution<std::int64_t>(1)(device);
}

ModelStamp stampOf(const BodyModel& model) { return {model.fingerprint, model.name, model.family, model.sex}; }

bool Inferred::operator==(const Inferred& other) const {
  return recipe == other.recipe && equal(setup, other.setup) && size.heightM == other.size.heightM &&
         size.massKg == other.size.massKg && pressure == other.pressure;
}

bool Result::operator==(const Result& other) const {
  return model == other.model && origin == other.origin && cover == other.cover && equal(betas, other.betas) &&
         pose == other.pose && assessment == other.assessment && inferred == other.inferred;
}

bool SubjectShape::operator==(const SubjectShape& other) const {
  return model == other.model && equal(calibration.betas, other.calibration.betas) &&
         equal(calibration.setup, other.calibration.setup);
}

bool hasShape(const Result& result, const SubjectShape& shape) {
  return result.model.fingerprint == shape.model.fingerprint && equal(result.betas, shape.calibration.betas);
}

bool sameBody(const std::optional<Result>& a, const std::optional<Result>& b) {
  if (!a || !b) return !a && !b;
  return a->model.fingerprint == b->model.fingerprint && equal(a->betas, b->betas) && a->pose == b->pose;
}

FailureCause causeOf(FitFailure failure) {
  switch (failure) {
    case FitFailure::NoDepth:
      return FailureCause::NoDepth;
    case FitFailure::EmptyDepth:
      return FailureCause::EmptyDepth;
    case FitFailure::NoKeypoints:
      return FailureCause::NoKeypoints;
    case FitFailure::NotFinite:
      return FailureCause::NotFinite;
  }
  std::unreachable();
}

Physique overridden(const Physique& base, const Physique& overrides) {
  return {overrides.sex ? overrides.sex : base.sex, overrides.heightM ? overrides.heightM : base.heightM,
          overrides.massKg ? overrides.massKg : base.massKg};
}

std::string describe(const SubjectId& subject) {
  return std::format("{}{}subject {}", subject.lab, subject.lab.empty() ? "" : " ", subject.number);
}

std::string describe(const PoseId& pose) { return std::format("{}, pose {}", describe(pose.subject), pose.number); }

std::string describe(const SampleId& sample) {
  return std::format("{}, {}", describe(sample.pose), coverName(sample.cover));
}

std::string describe(Track track) {
  return track.inferredUnder ? std::format("inferences under {}", coverName(*track.inferredUnder)) : "fits";
}

std::string describe(const PoseId& pose, Track track) {
  return track.inferredUnder ? describe(SampleId{pose, *track.inferredUnder}) : describe(pose);
}

std::string describe(const InferenceRecipe& recipe) {
  if (recipe.network.empty()) return std::format("a reviewer from {}", keyOf(recipe.inputs));
  return std::format("{} ({:.8}) from {}, {}", recipe.network, recipe.weights, keyOf(recipe.inputs),
                     recipe.refined ? "refined" : "not refined");
}

std::string describe(const Failure& failure) {
  static constexpr std::array kCauses = {"no depth image",      "nobody in the depth image",
                                         "too few keypoints",   "values that are not numbers",
                                         "sex not known",       "no body model",
                                         "could not be fitted", "no pressure image",
                                         "the bed is empty",    "the recording is unlike a bed"};
  const std::string cause = kCauses.at(static_cast<std::size_t>(failure.cause));
  return failure.detail.empty() ? cause : std::format("{} ({})", cause, failure.detail);
}

std::string_view keyOf(Verdict verdict) {
  return std::array{"unreviewed", "accepted", "rejected", "flagged"}.at(static_cast<std::size_t>(verdict));
}

std::string_view keyOf(Origin origin) {
  return std::array{"fit", "import", "hand_edit", "inference"}.at(static_cast<std::size_t>(origin));
}

std::string_view keyOf(Inputs inputs) {
  return std::array{"depth", "mat", "depth+mat"}.at(static_cast<std::size_t>(inputs));
}

}  // namespace repose
