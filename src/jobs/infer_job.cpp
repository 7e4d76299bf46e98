#include "jobs/infer_job.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "core/parallel.h"
#include "jobs/batch_setup.h"
#include "jobs/batch_writer.h"
#include "jobs/subject_samples.h"

namespace repose {
namespace {

const InferenceRecipe* recipeOf(const PoseRecord& record) {
  return record.result && record.result->inferred ? &record.result->inferred->recipe : nullptr;
}

bool isFinite(const Inference& inference) {
  return isFinite(inference.body.fit) && inference.body.person.betas.allFinite() &&
         inference.pressure.values.allFinite();
}

/// The network's answer that there is no body, as against a file or a model that is missing.
bool deniesBody(const Failure& failure) {
  return failure.cause == FailureCause::EmptyBed || failure.cause == FailureCause::UnlikeABed;
}

/// What became of one sample. With neither a result nor a failure, what the study has is to stay.
struct Finished {
  SampleId id;
  InferenceRecipe recipe;
  Corrections corrections{};  ///< That it was worked out from.
  std::optional<Result> result{};
  std::optional<Failure> failure{};
  std::vector<std::string> problems{};
};

class InferJob {
 public:
  InferJob(Study& study, const InferOptions& options, const Progress& progress)
      : study_(study),
        options_(options),
        progress_(progress),
        dataset_(study.dataset()),
        bodies_(options.models ? options.models : study.modelsFolder()),
        chosen_(chooseSamples()),
        predictor_(options.weights ? openPredictor(*options.weights) : shippedPredictor()),
        weights_(std::format("{:016x}", predictor_->fingerprint())) {}

  InferSummary run() {
    if (options_.inputs && !predictor_->takes(*options_.inputs)) {
      throw Error("{} cannot infer from {}. Choose other inputs or other weights.", predictor_->name(),
                  keyOf(*options_.inputs));
    }
    std::set<std::optional<Sex>> sexes;
    std::vector<SampleId> pending;
    for (const SampleId& id : chosen_) {
      const InferenceRecipe fullest = recipeFor(id, Inputs::DepthAndMat);
      sexes.insert(fullest.known.sex);
      // Any other recipe may be right too, but only the sample's files can tell.
      if (isMadeBy(fullest, trackOf(id)->record(id.pose))) {
        ++summary_.upToDate;
      } else {
        pending.push_back(id);
      }
    }
    adoptModels(study_, bodies_, sexes, options_.models);
    total_ = pending.size();
    progress_.advance(0, total_);
    while (!pending.empty() && !progress_.cancelled()) {
      inferAll(pending);
      pending = std::exchange(overtaken_, {});
    }
    summary_.cancelled = done_ < total_;
    if (!summary_.cancelled && options_.shard.count > 1) noteFinishedShard();
    countUnchosenOthers();
    std::ranges::sort(summary_.kept);
    std::ranges::sort(summary_.emptyBeds);
    std::ranges::sort(summary_.failed, {}, &FailedSample::sample);
    summary_.warnings.assign_range(warnings_);
    return summary_;
  }

 private:
  [[nodiscard]] std::vector<SampleId> chooseSamples() const {
    for (const SampleId& id : options_.samples) {
      if (!std::ranges::binary_search(dataset_->samples(), id)) {
        throw FileError(dataset_->root(), "it does not have {}", describe(id));
      }
    }
    const auto subjects = chooseSubjects(*dataset_, options_.subjects, options_.cover, options_.shard);
    const std::set<SampleId> only(std::from_range, options_.samples);
    std::vector<SampleId> chosen;
    for (const SampleId& id : dataset_->samples()) {
      if (id.cover == options_.cover.value_or(id.cover) && (only.empty() || only.contains(id)) &&
          std::ranges::binary_search(subjects, id.pose.subject)) {
        chosen.push_back(id);
      }
    }
    return chosen;
  }

  [[nodiscard]] std::shared_ptr<Study> trackOf(const SampleId& id) const {
    return study_.on(inferencesUnder(id.cover));
  }

  [[nodiscard]] Inputs inputsFrom(Inputs recorded) const {
    if (options_.inputs) return *options_.inputs;
    if (predictor_->takes(recorded)) return recorded;
    // Where the sample lacks this one, its failure says so.
    return predictor_->takes(Inputs::Depth) ? Inputs::Depth
           : predictor_->takes(Inputs::Mat) ? Inputs::Mat
                                            : Inputs::DepthAndMat;
  }

  [[nodiscard]] InferenceRecipe recipeFor(const SampleId& id, Inputs recorded) const {
    const Physique known = overridden(physiqueOf(study_, *dataset_, id.pose.subject), options_.physique);
    return {inputsFrom(recorded), options_.refine, predictor_->name(), weights_, known};
  }

  [[nodiscard]] static bool isMadeBy(const InferenceRecipe& recipe, const PoseRecord& record) {
    return recipeOf(record) != nullptr && *recipeOf(record) == recipe;
  }

  [[nodiscard]] bool isReviewersWork(const SampleId& id, const PoseRecord& record) const {
    return record.result &&
           (record.review.verdict != Verdict::Unreviewed || !record.review.note.empty() ||
            record.result->origin == Origin::HandEdit || trackOf(id)->summary(id.pose).action == Action::Restore);
  }

  void inferAll(const std::vector<SampleId>& ids) {
    BatchWriter<Finished> writer([this](const std::vector<Finished>& batch) { commit(batch); });
    // In order, so that a list fills from the top.
    std::atomic<std::size_t> next = 0;
    withThreads(options_.threads, [&] {
      parallelFor(ids.size(), [&](std::size_t) {
        if (!progress_.cancelled()) writer.add(inferOne(ids[next++]));
      });
    });
    writer.finish();
  }

  [[nodiscard]] Finished inferOne(const SampleId& id) const {
    Modalities modalities = kFittedModalities;
    modalities.depth = options_.inputs != Inputs::Mat;
    modalities.mat = options_.inputs != Inputs::Depth;
    const Sample sample = dataset_->load(id, modalities);
    const PoseRecord record = trackOf(id)->record(id.pose);
    // A file that has gone or is damaged must not cost a sample the inference that was made from it.
    const InferenceRecipe* earlier = recipeOf(record);
    const Inputs recorded =
        earlier != nullptr && !withOnly(earlier->inputs, sample) ? earlier->inputs : inputsOf(sample);
    Finished finished{.id = id, .recipe = recipeFor(id, recorded), .corrections = record.corrections};
    if (isMadeBy(finished.recipe, record) || isReviewersWork(id, record)) return finished;

    const InferenceRecipe& recipe = finished.recipe;
    FailureCause cause = recipe.known.sex ? FailureCause::NoModel : FailureCause::UnknownSex;
    try {
      const Fitter& fitter = bodies_.fitter(bodies_.modelFor(recipe.known.sex));
      cause = FailureCause::Other;
      const auto inference = withOnly(recipe.inputs, sample).and_then([&](const Sample& inputs) {
        return infer(*predictor_, fitter, recipe.known, inputs, record.corrections,
                     recipe.refined ? Refinement::Yes : Refinement::No);
      });
      if (!inference || !isFinite(*inference)) {
        finished.failure = failureOf(inference ? FailureCause::NotFinite : causeOf(inference.error()), sample);
        return finished;
      }
      const auto& [person, fit] = inference->body;
      finished.result = {.model = stampOf(fitter.model()),
                         .origin = Origin::Inference,
                         .cover = id.cover,
                         .betas = person.betas,
                         .pose = fit.pose,
                         .assessment = fit.assessment,
                         .inferred = Inferred{recipe, person.setup, inference->size, pack(inference->pressure)}};
      finished.problems = sample.problems;
    } catch (const std::exception& error) {
      finished.failure = {cause, error.what()};
    }
    return finished;
  }

  void commit(const std::vector<Finished>& batch) {
    std::map<Cover, std::vector<const Finished*>> byCover;
    for (const Finished& finished : batch) byCover[finished.id.cover].push_back(&finished);
    std::vector<SampleId> committed;
    for (const auto& [cover, some] : byCover) {
      const auto track = study_.on(inferencesUnder(cover));
      const Changed changed = track->commit(Action::Infer, {}, [&] {
        Changes changes;
        for (const Finished* finished : some) {
          changes.poses[finished->id.pose] = afterTaking(*finished, track->record(finished->id.pose));
        }
        return changes;
      });
      for (const PoseId& pose : changed.poses) committed.push_back({pose, cover});
    }
    if (options_.onCommitted && !committed.empty()) options_.onCommitted(committed);
    progress_.advance(done_, total_);
  }

  /// Counts `finished` too. A reviewer may have been at work on `current` since it was begun, and always wins.
  PoseRecord afterTaking(const Finished& finished, PoseRecord current) {
    if (isMadeBy(finished.recipe, current)) {
      ++summary_.upToDate;
    } else if (isReviewersWork(finished.id, current)) {
      summary_.kept.push_back(finished.id);
    } else if (finished.corrections != current.corrections || !(finished.result || finished.failure)) {
      overtaken_.push_back(finished.id);
      return current;
    } else {
      count(finished, current.result.has_value());
      if (!current.result || finished.result || deniesBody(*finished.failure)) {
        current.result = finished.result;
        current.failure = finished.failure;
      } else {
        ++summary_.madeOtherwise;
      }
    }
    ++done_;
    return current;
  }

  void count(const Finished& finished, bool hadResult) {
    if (finished.result) {
      ++summary_.inferred;
      summary_.replaced += hadResult ? 1 : 0;
      warnings_.insert_range(finished.problems);
    } else if (finished.failure->cause == FailureCause::EmptyBed) {
      summary_.emptyBeds.push_back(finished.id);
    } else {
      summary_.failed.push_back({finished.id, *finished.failure});
    }
  }

  /// For each cover of the whole job, since this shard's people may lack one that the others have.
  void noteFinishedShard() {
    std::set<Cover> covers;
    for (const SampleId& id : dataset_->samples()) covers.insert(options_.cover.value_or(id.cover));
    for (const Cover cover : covers) addFinishedShards(*study_.on(inferencesUnder(cover)), {&options_.shard, 1});
  }

  /// What is known of a person differs from one to the next, so it does not count here. Nor do inputs left to the job.
  void countUnchosenOthers() {
    for (const Track track : study_.tracks()) {
      if (!track.isInference()) continue;
      const auto inferences = study_.on(track);
      for (const PoseSummary& summary : inferences->summaries()) {
        if (std::ranges::binary_search(chosen_, SampleId{summary.pose, *track.inferredUnder})) continue;
        const PoseRecord record = inferences->record(summary.pose);
        const InferenceRecipe* recipe = recipeOf(record);
        if (recipe != nullptr && (recipe->weights != weights_ || recipe->refined != options_.refine ||
                                  recipe->inputs != options_.inputs.value_or(recipe->inputs))) {
          ++summary_.madeOtherwise;
        }
      }
    }
  }

  Study& study_;
  const InferOptions& options_;
  const Progress& progress_;
  const std::shared_ptr<const Dataset> dataset_;
  const StudyBodies bodies_;
  const std::vector<SampleId> chosen_;  ///< Sorted.
  const std::shared_ptr<const Predictor> predictor_;
  const std::string weights_;
  std::size_t total_ = 0;
  // While samples are being inferred, only the writer's thread uses these.
  std::size_t done_ = 0;
  std::vector<SampleId> overtaken_;
  std::set<std::string> warnings_;
  InferSummary summary_;
};

}  // namespace

InferSummary runInfer(Study& study, const InferOptions& options, const Progress& progress) {
  requireValid(options.shard);
  requirePlausible(options.physique);
  study.requireWritable();
  return InferJob(study, options, progress).run();
}

}  // namespace repose
