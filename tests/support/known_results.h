#pragma once

#include "simulation/demo.h"
#include "study/study.h"

namespace repose::test {

/// Puts a demo subject's true bodies into `study`, with a verdict for each pose in turn; the last one repeats.
inline void addTrueResults(Study& study, const DemoSubject& subject, const std::vector<Verdict>& verdicts) {
  Changes changes;
  for (const auto& [number, pose] : subject.poses) {
    const Verdict verdict = verdicts[std::min(changes.poses.size(), verdicts.size() - 1)];
    PoseRecord& record = changes.poses[{subject.id, number}];
    record.result = Result{stampOf(*subject.model), Origin::Fit, Cover::Uncovered, subject.betas, pose, {}};
    record.review = {verdict, "=1+1", "Reviewer, \"A\"", timeNow()};
  }
  study.commit(Action::Fit, {}, [&] { return changes; });
}

}  // namespace repose::test
