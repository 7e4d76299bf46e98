#include "jobs/subject_samples.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.h"

namespace repose {

std::vector<SampleId> samplesOf(const Dataset& dataset, const SubjectId& subject, Cover cover) {
  std::vector<SampleId> ids;
  const auto subjectOf = [](const SampleId& id) -> const SubjectId& { return id.pose.subject; };
  for (const SampleId& id : std::ranges::equal_range(dataset.samples(), subject, {}, subjectOf)) {
    if (id.cover == cover) ids.push_back(id);
  }
  return ids;
}

SampleId fittedSample(const Dataset& dataset, const PoseId& pose, const PoseRecord& record) {
  const auto covers = std::ranges::equal_range(dataset.samples(), pose, {}, &SampleId::pose);
  if (covers.empty()) throw Error("the dataset does not have {}", describe(pose));
  return record.result ? SampleId{pose, record.result->cover} : covers.front();
}

std::vector<Sample> loadForFitting(const Dataset& dataset, std::span<const SampleId> ids) {
  std::vector<Sample> samples(ids.size());
  parallelFor(ids.size(), [&](std::size_t index) { samples[index] = dataset.load(ids[index], kFittedModalities); });
  return samples;
}

SubjectShape solveShape(const Study& study, const Fitter& fitter, const Physique& physique,
                        std::span<const Sample> samples, const std::stop_token& stop) {
  std::vector<Evidence> poses;
  for (const Sample& sample : samples) poses.push_back({&sample, study.record(sample.id.pose).corrections});
  return {stampOf(fitter.model()), fitter.calibrate(physique, poses, {.onAdvance = {}, .stop = stop})};
}

void fitInto(PoseRecord& record, const Fitter& fitter, const Calibration& person, const Sample& sample) {
  record.result.reset();
  record.failure.reset();
  const auto fit = fitter.fit(person, {&sample, record.corrections});
  if (fit && isFinite(*fit)) {
    record.result = {stampOf(fitter.model()), Origin::Fit, sample.id.cover, person.betas, fit->pose, fit->assessment};
  } else {
    record.failure = {causeOf(fit.error_or(FitFailure::NotFinite)),
                      sample.problems | std::views::join_with(std::string_view("; ")) | std::ranges::to<std::string>()};
  }
}

bool isFinite(const Fit& fit) {
  return fit.pose.rotations.allFinite() && fit.pose.translation.allFinite() && std::isfinite(fit.assessment.quality);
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
