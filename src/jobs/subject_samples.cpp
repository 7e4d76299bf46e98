#include "jobs/subject_samples.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.h"

namespace repose {

Physique physiqueOf(const Study& study, const Dataset& dataset, const SubjectId& subject) {
  return overridden(dataset.physique(subject), study.subject(subject).overrides);
}

std::vector<SampleId> samplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover) {
  std::vector<SampleId> ids;
  const auto subjectOf = [](const SampleId& id) -> const SubjectId& { return id.pose.subject; };
  for (const SampleId& id : std::ranges::equal_range(dataset.samples(), subject, {}, subjectOf)) {
    if (id.cover == cover) ids.push_back(id);
  }
  return ids;
}

std::vector<SampleId> shapeSamplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover) {
  constexpr std::size_t kMost = 64;
  const std::vector<SampleId> all = samplesOf(dataset, subject, cover);
  return {std::from_range, std::views::stride(all, std::max<std::size_t>((all.size() + kMost - 1) / kMost, 1))};
}

SampleId fittedSample(const Dataset& dataset, const PoseId& pose, const PoseRecord& record) {
  const auto covers = std::ranges::equal_range(dataset.samples(), pose, {}, &SampleId::pose);
  if (covers.empty()) throw Error("the dataset does not have {}", describe(pose));
  return record.result ? SampleId{pose, record.result->cover} : covers.front();
}

GuidedSample loadForRecord(const Study& study, const Dataset& dataset, const PoseId& pose) {
  const PoseRecord record = study.record(pose);
  const auto cover = study.track().inferredUnder;
  if (!cover) return guidedForFit(dataset.load(fittedSample(dataset, pose, record), kFittedModalities));
  const SampleId id{pose, *cover};
  if (!std::ranges::binary_search(dataset.samples(), id)) throw Error("the dataset does not have {}", describe(id));
  Sample sample = dataset.load(id, kFittedModalities);
  const Inputs inputs = record.result ? record.result->inferred.value().recipe.inputs : inputsOf(sample);
  return guidedForInference(std::move(sample), inputs);
}

std::vector<GuidedSample> loadForFitting(const Dataset& dataset, std::span<const SampleId> ids) {
  std::vector<GuidedSample> samples(ids.size());
  parallelFor(ids.size(),
              [&](std::size_t index) { samples[index] = guidedForFit(dataset.load(ids[index], kFittedModalities)); });
  return samples;
}

SubjectShape solveShape(const Study& study, const Fitter& fitter, const Physique& physique,
                        std::span<const GuidedSample> samples, const std::stop_token& stop) {
  std::vector<Evidence> poses;
  for (const GuidedSample& guided : samples) {
    const Corrections corrections = study.record(guided.sample.id.pose).corrections;
    if (!guided.isEmptyBed(corrections)) poses.push_back(guided.evidence(corrections));
  }
  return {stampOf(fitter.model()), fitter.calibrate(physique, poses, {.onAdvance = {}, .stop = stop})};
}

void fitInto(PoseRecord& record, const Fitter& fitter, const Calibration& person, const GuidedSample& guided) {
  const Sample& sample = guided.sample;
  record.result.reset();
  record.failure.reset();
  if (guided.isEmptyBed(record.corrections)) {
    record.failure = failureOf(FailureCause::EmptyBed, sample);
    return;
  }
  const auto fit = fitter.fit(person, guided.evidence(record.corrections));
  if (fit && isFinite(*fit)) {
    record.result = {stampOf(fitter.model()), Origin::Fit, sample.id.cover, person.betas, fit->pose, fit->assessment};
    return;
  }
  // Marks are missed only because the network could not stand in for them.
  const FitFailure failure = fit.error_or(FitFailure::NotFinite);
  const bool lacksGuide = failure == FitFailure::NoKeypoints && !guided.guide;
  record.failure = failureOf(lacksGuide ? causeOf(guided.guide.error()) : causeOf(failure), sample);
}

bool isFinite(const Fit& fit) {
  return fit.pose.rotations.allFinite() && fit.pose.translation.allFinite() && std::isfinite(fit.assessment.quality);
}

Betas betasOn(const BodyModel& model, const Betas& given) {
  const auto shared = std::min<Eigen::Index>(given.size(), model.betaCount());
  if (!given.tail(given.size() - shared).isZero()) {
    throw Error("it has {} shape components and {} has {}", given.size(), model.name, model.betaCount());
  }
  Betas betas = Betas::Zero(model.betaCount());
  betas.head(shared) = given.head(shared);
  return betas;
}

void requirePlausible(const Physique& physique) {
  if (const auto height = physique.heightM; height && !(*height >= 0.3 && *height <= 2.6)) {
    throw Error("A height of {:g} cm is not possible: give one from 30 to 260 cm.", *height * 100);
  }
  if (const auto mass = physique.massKg; mass && !(*mass >= 1 && *mass <= 400)) {
    throw Error("A mass of {:g} kg is not possible: give one from 1 to 400 kg.", *mass);
  }
}

}  // namespace repose
