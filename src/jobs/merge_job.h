#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/progress.h"
#include "jobs/shard.h"

namespace repose {

struct MergeOptions {
  std::vector<std::filesystem::path> studies;  ///< Only read.
  std::filesystem::path out;                   ///< Must not exist. It appears whole or not at all.
};

/// A pose that the studies disagree on. The merged study flags it and has every side in its history.
struct MergeConflict {
  PoseId pose;
  std::string description;  ///< What each study says.
  Track track{};
};

struct MergeSummary {
  std::size_t poses = 0;       ///< With a record among the fits.
  std::size_t inferences = 0;  ///< Samples with a record among the inferences.
  std::vector<MergeConflict> conflicts;
  /// People whose shape or physique the studies disagree on. The first study's stands; each result keeps its own shape.
  std::vector<SubjectId> subjectConflicts;
  std::vector<Shard> missingShards;  ///< Absent or unfinished, if the studies are shards.
  bool cancelled = false;            ///< Nothing was written.
};

/// Joins the studies of shards or of several reviewers, with their histories. Where one study continues another, the
/// later state stands. Throws Error if they are of different datasets or body models.
MergeSummary runMerge(const MergeOptions& options, const Progress& progress = {});

}  // namespace repose
