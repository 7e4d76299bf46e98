#include "jobs/study_examples.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "datasets/slp_layout.h"
#include "jobs/study_bodies.h"
#include "jobs/subject_samples.h"

namespace repose {
namespace {

Example exampleOf(const Dataset& dataset, const PoseId& id, const Physique& physique,
                  std::shared_ptr<const BodyModel> model, const Betas& betas, const Pose& pose) {
  std::vector<Sample> samples;
  for (const SampleId& sample : std::ranges::equal_range(dataset.samples(), id, {}, &SampleId::pose)) {
    samples.push_back(dataset.load(sample, kFittedModalities));
  }
  const BodySize size = measureBody(*model, betas);
  return {.samples = std::move(samples),
          .model = std::move(model),
          .betas = betas,
          .pose = pose,
          .heightM = physique.heightM.value_or(size.heightM),
          .massKg = physique.massKg.value_or(size.massKg),
          .pressure = std::nullopt};
}

}  // namespace

std::vector<ExampleReader> acceptedExamples(const std::shared_ptr<Study>& study) {
  const std::shared_ptr<const Study> fits = study->on(kFits);
  const auto dataset = study->dataset();
  const auto bodies = std::make_shared<const StudyBodies>(study->modelsFolder());
  std::map<SubjectId, std::map<PoseId, Result>> accepted;
  // The fits come first, then the inferences from the thinnest cover on, and the first to be accepted stands.
  for (const Track track : study->tracks()) {
    const std::shared_ptr<const Study> results = study->on(track);
    for (const PoseSummary& summary : results->summaries()) {
      if (summary.verdict != Verdict::Accepted) continue;
      const auto result = results->record(summary.pose).result;
      if (!result || !std::ranges::binary_search(dataset->samples(), summary.pose, {}, &SampleId::pose)) continue;
      std::ignore = bodies->model(result->model);
      accepted[summary.pose.subject].emplace(summary.pose, *result);
    }
  }
  std::vector<ExampleReader> readers;
  readers.reserve(accepted.size());
  for (auto& [subject, ofSubject] : accepted) {
    readers.emplace_back([dataset, bodies, physique = physiqueOf(*fits, *dataset, subject),
                          results = std::move(ofSubject)] {
      std::vector<Example> examples;
      examples.reserve(results.size());
      for (const auto& [pose, result] : results) {
        examples.push_back(exampleOf(*dataset, pose, physique, bodies->model(result.model), result.betas, result.pose));
      }
      return examples;
    });
  }
  return readers;
}

std::vector<ExampleReader> storedExamples(const std::shared_ptr<const BodyPressureData>& data,
                                          const std::optional<std::filesystem::path>& models) {
  if (!models) throw FileError(data->root(), "its bodies belong to SMPL: give the folder of your SMPL models");
  const auto bodies = std::make_shared<const StudyBodies>(models);
  bodies->requireFolder();
  std::vector<ExampleReader> readers;
  for (const SampleId& id : data->samples()) {
    // Each has one pose. The real people, who are danaLab's, come without bodies.
    if (id.cover != Cover::Uncovered || id.pose.subject.lab == slp::kDanaLab) continue;
    readers.emplace_back([data, bodies, pose = id.pose] {
      StoredBody body = data->storedBody(pose);
      const auto model = bodies->modelFor(body.sex);
      body.betas = betasOn(*model, body.betas);
      return std::vector{exampleOf(*data, pose, data->physique(pose.subject), model, body.betas, body.poseOn(*model))};
    });
  }
  return readers;
}

}  // namespace repose
