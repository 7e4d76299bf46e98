#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/progress.h"
#include "jobs/shard.h"
#include "study/study.h"

namespace repose {

struct FitOptions {
  std::optional<std::filesystem::path>
      models;                 ///< The study remembers it. Absent: the study's, or the built-in bodies.
  std::vector<int> subjects;  ///< Their numbers, in any lab. Empty: all.
  Cover cover = Cover::Uncovered;
  Shard shard;
  int threads = 0;    ///< 0: every core.
  Physique physique;  ///< What is present replaces the dataset's, for each subject that has no shape yet.
  /// Gets poses whose results or failures have just reached the disk. Called from another thread, one call at a time.
  std::function<void(const std::vector<PoseId>&)> onCommitted;
};

struct FailedPose {
  PoseId pose;
  Failure failure;
};

struct FitSummary {
  std::size_t fitted = 0;
  std::size_t skipped = 0;         ///< They already had a result.
  std::vector<FailedPose> failed;  ///< Sorted.
  /// Files that could not be read though their poses were fitted, and options that had no effect.
  std::vector<std::string> warnings;
  /// The mean distance from joints to marks, over the chosen poses that have a result, whenever it was fitted.
  std::optional<double> meanMarkErrorMm;
  bool cancelled = false;
};

/// Fits each chosen pose of the study's dataset that has no result, and commits results as they come. It never replaces
/// a result, and tries earlier failures again. A pose or person that cannot be fitted is recorded and the rest go on.
/// The shipped network guides the fit of a covered or unmarked sample. It works on the fits, whichever track `study`
/// shows. Throws Error if nothing is chosen, if the study holds another body model's results, or if it cannot be
/// written.
FitSummary runFit(Study& study, const FitOptions& options, const Progress& progress = {});

}  // namespace repose
