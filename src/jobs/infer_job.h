#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.h"
#include "jobs/shard.h"
#include "study/study.h"

namespace repose {

struct InferOptions {
  /// The study remembers it. Absent: the study's, or the built-in bodies.
  std::optional<std::filesystem::path> models;
  std::vector<int> subjects;      ///< Their numbers, in any lab. Empty: all.
  std::optional<Cover> cover;     ///< Absent: all.
  std::vector<SampleId> samples;  ///< Only these. Empty: all.
  Shard shard;
  std::optional<Inputs> inputs;                  ///< Absent: all that each sample has and the network takes.
  std::optional<std::filesystem::path> weights;  ///< Absent: the network that comes with Repose.
  bool refine = true;
  int threads = 0;    ///< 0: every core.
  Physique physique;  ///< What is present replaces the dataset's and the study's, for this run.
  /// Gets samples whose results or failures have just reached the disk. Called from another thread, one call at a time.
  std::function<void(const std::vector<SampleId>&)> onCommitted;
};

struct FailedSample {
  SampleId sample;
  Failure failure;
};

/// Each chosen sample is in one of `inferred`, `upToDate`, `kept`, `emptyBeds` and `failed`. The lists are sorted.
struct InferSummary {
  std::size_t inferred = 0;
  std::size_t replaced = 0;    ///< Of `inferred`: they had an inference made in another way, now in their history.
  std::size_t upToDate = 0;    ///< They already had an inference made in this way.
  std::vector<SampleId> kept;  ///< Theirs was made in another way, and stays because someone reviewed or edited it.
  std::vector<SampleId> emptyBeds;  ///< No failure of the job, though each is recorded as FailureCause::EmptyBed.
  std::vector<FailedSample> failed;
  /// Inferences in the study that were made in another way and are still there, since their samples failed or were not
  /// chosen.
  std::size_t madeOtherwise = 0;
  std::vector<std::string> warnings;  ///< Files that could not be read though their samples were inferred.
  bool cancelled = false;
};

/// Infers each chosen sample of the study's dataset into the track of its cover, whichever track `study` shows, and
/// commits results as they come. It passes over inferences made in the same way, replaces others unless someone has
/// reviewed or edited them, and tries earlier failures again. A sample that cannot be inferred is recorded and the rest
/// go on. Throws Error if nothing is chosen, if the weights cannot be used or do not take the inputs, if the study
/// holds another body model's results, or if it cannot be written.
InferSummary runInfer(Study& study, const InferOptions& options, const Progress& progress = {});

}  // namespace repose
