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

  std::vector<PoseChange> poses;
  std::vector<SubjectChange> subjects;
};

/// Makes the change from `from` to `to` in `current`, which a batch job may have given a result since. So undoing a
/// note never takes that result away.
[[nodiscard]] inline PoseRecord replayed(PoseRecord current, const PoseRecord& from, const PoseRecord& to) {
  if (from.review != to.review) current.review = to.review;
  if (from.result != to.result || from.failure != to.failure || from.corrections != to.corrections) {
    current.result = to.result;
    current.failure = to.failure;
    current.corrections = to.corrections;
  }
  return current;
}

}  // namespace repose
