#include "jobs/import_job.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "datasets/slp_fits.h"
#include "jobs/stored_fit.h"
#include "jobs/study_bodies.h"
#include "jobs/subject_samples.h"

namespace repose {
namespace {

struct Imported {
  std::optional<Result> result;
  std::string problem;
};

Result judge(const SlpFit& fit, const PoseId& pose, const Study& study, const Dataset& dataset,
             const StudyBodies& bodies) {
  const SampleId id = fittedSample(dataset, pose, {});
  const auto model = bodies.modelFor(fit.sex);
  const Betas betas = shapeOn(*model, fit);
  const Sample sample = dataset.load(id, kFittedModalities);
  const Evidence evidence{&sample, study.record(pose).corrections};
  const Assessment assessment = bodies.fitter(model).assess({betas, {}}, evidence, fit.pose);
  return {stampOf(*model), Origin::Import, id.cover, betas, fit.pose, assessment};
}

Imported importFile(const SlpFitFile& file, const Study& study, const Dataset& dataset, const StudyBodies& bodies) {
  std::string prefix;
  try {
    const SlpFit fit = readSlpFit(file.file);
    prefix = file.file.string() + ": ";  // The reader's own errors name the file already.
    return {judge(fit, file.id, study, dataset, bodies), {}};
  } catch (const Error& error) {
    return {std::nullopt, prefix + error.what()};
  }
}

/// The person's first result also gives them their shape, unless they have one.
Changes changesFor(const Study& study, const std::map<PoseId, Result>& results) {
  Changes changes;
  for (const auto& [pose, result] : results) {
    PoseRecord record = study.record(pose);
    if (record.result) continue;
    record.result = result;
    record.failure.reset();
    changes.poses[pose] = std::move(record);
    if (SubjectRecord person = study.subject(pose.subject); !person.shape) {
      person.shape = {result.model, {result.betas, {}}};
      changes.subjects.try_emplace(pose.subject, std::move(person));
    }
  }
  return changes;
}

}  // namespace

ImportSummary runImport(Study& study, const ImportOptions& options, const Progress& progress) {
  const auto fits = study.on(kFits);
  study.requireWritable();
  const auto dataset = study.dataset();
  const auto models = options.models ? options.models : study.modelsFolder();
  const StudyBodies bodies(models);

  ImportSummary summary;
  std::map<SubjectId, std::vector<SlpFitFile>> filesOf;
  std::size_t total = 0;
  for (const SlpFitFile& file : findSlpFits(options.fits)) {
    if (!options.subjects.empty() && !std::ranges::contains(options.subjects, file.id.subject.number)) continue;
    if (!std::ranges::binary_search(dataset->samples(), file.id, {}, &SampleId::pose)) {
      ++summary.notInDataset;
    } else if (fits->summary(file.id).origin) {
      ++summary.skipped;
    } else {
      filesOf[file.id.subject].push_back(file);
      ++total;
    }
  }
  if (total + summary.skipped == 0)
    throw FileError(options.fits, "there are no fits (pNNN/sNN.pkl) of this dataset's poses here");

  std::size_t done = 0;
  progress.advance(done, total);
  for (const auto& [subject, files] : filesOf) {
    summary.cancelled = progress.cancelled();
    if (summary.cancelled) break;
    std::vector<Imported> imports(files.size());
    withThreads(options.threads, [&] {
      parallelFor(files.size(), [&](std::size_t i) { imports[i] = importFile(files[i], *fits, *dataset, bodies); });
    });
    std::map<PoseId, Result> results;
    std::map<std::string, ModelStamp> used;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (const auto& result = imports[i].result) {
        results.emplace(files[i].id, *result);
        used.emplace(result->model.fingerprint, result->model);
      } else {
        summary.problems.push_back(imports[i].problem);
      }
    }
    for (const auto& [fingerprint, model] : used) requireSameModels(study, model);
    if (options.models && !results.empty()) study.setModelsFolder(*options.models);
    summary.imported += fits->commit(Action::Import, {}, [&] { return changesFor(*fits, results); }).poses.size();
    progress.advance(done += files.size(), total);
  }
  // The same cause in thousands of lines would help nobody.
  if (summary.imported == 0 && summary.skipped == 0 && !summary.problems.empty()) {
    throw Error("None of the {} fits could be imported. {}", summary.problems.size(), summary.problems.front());
  }
  return summary;
}

}  // namespace repose
