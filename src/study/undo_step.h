#pragma once

#include <cstdint>
#include <vector>

#include "study/records.h"

namespace repose {

/// What one undoable commit changed.
struct UndoStep {
  struct PoseChange {
    PoseId pose;
    std::int64_t rowBefore = 0;  ///< In the table of versions; 0 for an empty record.
    std::int64_t rowAfter = 0;
  };
  struct SubjectChange {
    SubjectId subject;
    SubjectRecord before;
    SubjectRecord after;
  };

  Track track;
  std::vector<PoseChange> poses;
  std::vector<SubjectChange> subjects;
};

/// Makes the change from `from` to `to` in `current`, which a batch job may have given a result since. So undoing a
/// note never takes that result away, and a verdict comes back only with the body that it was given to.
[[nodiscard]] inline PoseRecord replayed(PoseRecord current, const PoseRecord& from, const PoseRecord& to) {
  if (from.review != to.review) current.review = to.review;
  const bool judges = from.review.verdict != to.review.verdict && to.review.verdict != Verdict::Unreviewed && to.result;
  if (judges || from.result != to.result || from.failure != to.failure || from.corrections != to.corrections) {
    current.result = to.result;
    current.failure = to.failure;
    current.corrections = to.corrections;
  }
  return current;
}

}  // namespace repose
