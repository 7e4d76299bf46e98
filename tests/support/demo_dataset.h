#pragma once

#include "simulation/demo.h"
#include "support/scratch_folder.h"

namespace repose::test {

/// One woman in poses 1, 16 and 31, uncovered.
[[nodiscard]] DemoOptions tinyDemo();

/// A demo dataset in a scratch folder, with room beside it for studies and exports.
class DemoDataset {
 public:
  explicit DemoDataset(const DemoOptions& options = tinyDemo());

  [[nodiscard]] std::filesystem::path path() const { return beside("dataset"); }
  [[nodiscard]] std::filesystem::path beside(const std::filesystem::path& name) const { return scratch_ / name; }
  [[nodiscard]] const std::vector<DemoSubject>& subjects() const { return subjects_; }
  [[nodiscard]] PosedBody trueBody(const PoseId& id) const;

 private:
  ScratchFolder scratch_;
  std::vector<DemoSubject> subjects_;
};

}  // namespace repose::test
