#include "support/demo_dataset.h"

namespace repose::test {

DemoOptions tinyDemo() { return {.subjects = 1, .posesPerPosture = 1, .covers = {Cover::Uncovered}}; }

DemoDataset::DemoDataset(const DemoOptions& options) : subjects_(writeDemoDataset(path(), options)) {}

PosedBody DemoDataset::trueBody(const PoseId& id) const {
  const DemoSubject& subject = subjects_.at(id.subject.number - 1);
  return subject.model->posed(subject.betas, subject.poses.at(id.number));
}

}  // namespace repose::test
