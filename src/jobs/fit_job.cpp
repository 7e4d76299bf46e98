#include "jobs/fit_job.h"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <set>

#include "core/parallel.h"
#include "datasets/names.h"
#include "jobs/batch_setup.h"
#include "jobs/batch_writer.h"
#include "jobs/subject_samples.h"

namespace repose {
namespace {

/// How many people are in memory at once: enough that one's serial moments are filled with another's work.
std::size_t peopleAtOnce(int threads) {
  const int cores = threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cores / 4, 2, 16);
}

/// A pose's result or failure, with the corrections that it was worked out from.
struct Finished {
  PoseId pose;
  PoseRecord record;
  std::vector<std::string> problems;
};

class FitJob {
 public:
  FitJob(Study& study, const FitOptions& options, const Progress& progress)
      : study_(study),
        options_(options),
        progress_(progress),
        dataset_(study.dataset()),
        bodies_(options.models ? options.models : study.modelsFolder()),
        subjects_(chooseSubjects(*dataset_, options.subjects, options.cover, options.shard)) {}

  FitSummary run() {
    std::set<std::optional<Sex>> sexes;
    for (const SubjectId& subject : subjects_) sexes.insert(sexOf(subject));
    adoptModels(study_, bodies_, sexes, options_.models);
    std::vector<SubjectId> pending;
    for (const SubjectId& subject : subjects_) {
      const std::size_t unfitted = unfittedOf(subject).size();
      total_ += unfitted;
      summary_.skipped += samplesOf(*dataset_, subject, options_.cover).size() - unfitted;
      if (unfitted > 0) pending.push_back(subject);
      if (keepsShape(subject) && physiqueOf(subject) != overridden(physiqueOf(subject), options_.physique)) {
        summary_.warnings.push_back(
            std::format("{} already has a shape, so the height, mass or sex given was not used", describe(subject)));
      }
    }
    warnOfOtherCovers();
    progress_.advance(0, total_);
    while (!pending.empty() && !progress_.cancelled()) {
      fitSubjects(pending);
      pending = std::exchange(overtaken_, {}) | std::ranges::to<std::vector>();
    }
    summary_.cancelled = progress_.cancelled() && done_.size() < total_;
    if (!summary_.cancelled && options_.shard.count > 1) addFinishedShards(study_, std::span(&options_.shard, 1));
    std::ranges::sort(summary_.failed, {}, &FailedPose::pose);
    std::ranges::sort(summary_.warnings);
    summary_.meanMarkErrorMm = meanMarkErrorMm();
    return summary_;
  }

 private:
  [[nodiscard]] Physique physiqueOf(const SubjectId& subject) const {
    return repose::physiqueOf(study_, *dataset_, subject);
  }

  [[nodiscard]] std::vector<SampleId> unfittedOf(const SubjectId& subject) const {
    auto ids = samplesOf(*dataset_, subject, options_.cover);
    std::erase_if(ids, [&](const SampleId& id) { return done_.contains(id.pose) || study_.summary(id.pose).origin; });
    return ids;
  }

  /// A shape that nothing rests on is solved again, since the person's files may have been mended.
  [[nodiscard]] bool keepsShape(const SubjectId& subject) const {
    const SubjectRecord record = study_.subject(subject);
    const auto hasResult = [&](const SampleId& id) { return study_.summary(id.pose).origin.has_value(); };
    return record.shape &&
           (record.edited || std::ranges::any_of(samplesOf(*dataset_, subject, options_.cover), hasResult));
  }

  [[nodiscard]] std::optional<Sex> sexOf(const SubjectId& subject) const {
    return keepsShape(subject) ? physiqueOf(subject).sex : overridden(physiqueOf(subject), options_.physique).sex;
  }

  /// A pose that was recorded only under other covers would otherwise be passed over without a word.
  void warnOfOtherCovers() {
    std::set<PoseId> passedOver;
    for (const SampleId& id : dataset_->samples()) {
      if ((options_.subjects.empty() || std::ranges::contains(options_.subjects, id.pose.subject.number)) &&
          !std::ranges::binary_search(dataset_->samples(), SampleId{id.pose, options_.cover}) &&
          !study_.summary(id.pose).origin) {
        passedOver.insert(id.pose);
      }
    }
    if (passedOver.empty()) return;
    summary_.warnings.push_back(std::format("Poses left without a fit, having no {} recording: {}, from {} on.",
                                            coverName(options_.cover), passedOver.size(),
                                            describe(*passedOver.begin())));
  }

  void fitSubjects(const std::vector<SubjectId>& subjects) {
    std::vector<std::vector<SampleId>> work;
    work.reserve(subjects.size());
    for (const SubjectId& subject : subjects) work.push_back(unfittedOf(subject));
    BatchWriter<Finished> writer([this](const std::vector<Finished>& batch) { commit(batch); });
    std::atomic<std::size_t> next = 0;
    withThreads(options_.threads, [&] {
      parallelFor(peopleAtOnce(options_.threads), [&](std::size_t) {
        for (std::size_t index = next++; index < work.size() && !progress_.cancelled(); index = next++) {
          fitSubject(subjects[index], work[index], writer);
        }
      });
    });
    writer.finish();
  }

  void fitSubject(const SubjectId& subject, const std::vector<SampleId>& ids, BatchWriter<Finished>& writer) {
    const SubjectRecord before = study_.subject(subject);
    const bool solving = !before.shape || !keepsShape(subject);
    const auto samples = loadForFitting(
        *dataset_, solving ? shapeSamplesOf(*dataset_, subject, options_.cover) : std::vector<SampleId>());
    SubjectRecord person = before;
    const Fitter* fitter = nullptr;
    FailureCause cause = solving && !sexOf(subject) ? FailureCause::UnknownSex : FailureCause::NoModel;
    try {
      fitter = &bodies_.fitter(solving ? bodies_.modelFor(sexOf(subject)) : bodies_.model(person.shape->model));
      cause = FailureCause::Other;
      if (solving) {
        person.overrides = overridden(person.overrides, options_.physique);
        const Physique physique = overridden(dataset_->physique(subject), person.overrides);
        person.shape = solveShape(study_, *fitter, physique, samples, progress_.stop);
      }
    } catch (const std::exception& error) {
      for (const SampleId& id : ids) writer.add(failedPose(id.pose, {cause, error.what()}));
      return;
    }
    if (progress_.cancelled()) return;
    // Stored before any of its poses, so that a fit that is killed goes on with the same shape.
    study_.commit(Action::Fit, {}, [&] {
      return study_.subject(subject) == before ? Changes{.poses = {}, .subjects = {{subject, person}}} : Changes{};
    });

    parallelFor(ids.size(), [&](std::size_t index) {
      if (progress_.cancelled()) return;
      // The rest of a long recording is read as it is needed.
      const auto held = std::ranges::find(samples, ids[index], [](const GuidedSample& each) { return each.sample.id; });
      const GuidedSample guided =
          held != samples.end() ? *held : guidedForFit(dataset_->load(ids[index], kFittedModalities));
      const Sample& sample = guided.sample;
      Finished finished{sample.id.pose, study_.record(sample.id.pose), sample.problems};
      try {
        if (!finished.record.result) fitInto(finished.record, *fitter, person.shape->calibration, guided);
      } catch (const std::exception& error) {
        finished = failedPose(sample.id.pose, {FailureCause::Other, error.what()});
      }
      writer.add(std::move(finished));
    });
  }

  [[nodiscard]] Finished failedPose(const PoseId& pose, Failure failure) const {
    Finished finished{pose, study_.record(pose), {}};
    finished.record.result.reset();
    finished.record.failure = std::move(failure);
    return finished;
  }

  /// A reviewer may have been at work since these were begun, and always wins.
  void commit(const std::vector<Finished>& batch) {
    const Changed changed = study_.commit(Action::Fit, {}, [&] {
      Changes changes;
      for (const auto& [pose, record, problems] : batch) {
        PoseRecord current = study_.record(pose);
        if (current.result) {
          ++summary_.skipped;
        } else if (isOvertaken(pose, record, current)) {
          overtaken_.insert(pose.subject);
          continue;
        } else {
          if (record.failure) {
            summary_.failed.push_back({pose, *record.failure});
          } else {
            ++summary_.fitted;
            summary_.warnings.append_range(problems);
          }
          current.result = record.result;
          current.failure = record.failure;
          changes.poses[pose] = std::move(current);
        }
        done_.insert(pose);
      }
      return changes;
    });
    if (options_.onCommitted && !changed.poses.empty()) options_.onCommitted(changed.poses);
    progress_.advance(done_.size(), std::max(total_, done_.size()));
  }

  [[nodiscard]] bool isOvertaken(const PoseId& pose, const PoseRecord& fitted, const PoseRecord& current) const {
    const auto shape = study_.subject(pose.subject).shape;
    return fitted.corrections != current.corrections || (fitted.result && !(shape && hasShape(*fitted.result, *shape)));
  }

  [[nodiscard]] std::optional<double> meanMarkErrorMm() const {
    double sum = 0;
    int count = 0;
    for (const SubjectId& subject : subjects_) {
      for (const SampleId& id : samplesOf(*dataset_, subject, options_.cover)) {
        if (const auto result = study_.record(id.pose).result; result && result->assessment.markErrorMm) {
          sum += *result->assessment.markErrorMm;
          ++count;
        }
      }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
  }

  Study& study_;
  const FitOptions& options_;
  const Progress& progress_;
  const std::shared_ptr<const Dataset> dataset_;
  const StudyBodies bodies_;
  const std::vector<SubjectId> subjects_;
  std::size_t total_ = 0;
  // While poses are being fitted, only the writer's thread uses these.
  std::set<PoseId> done_;
  std::set<SubjectId> overtaken_;
  FitSummary summary_;
};

}  // namespace

FitSummary runFit(Study& study, const FitOptions& options, const Progress& progress) {
  requireValid(options.shard);
  requirePlausible(options.physique);
  study.requireWritable();
  return FitJob(*study.on(kFits), options, progress).run();
}

}  // namespace repose
