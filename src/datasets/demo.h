#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/progress.h"
#include "datasets/dataset.h"

namespace repose {

struct DemoOptions {
  int subjects = 2;         ///< A woman, a man, and so on in turn.
  int posesPerPosture = 4;  ///< Up to 15. Supine poses are numbered from 1, left from 16 and right from 31.
  std::vector<Cover> covers = {Cover::Uncovered, Cover::Sheet, Cover::Blanket};
  Modalities modalities{};
  unsigned seed = 0;
};

/// The truth about one person of the demo.
struct DemoSubject {
  SubjectId id;
  Physique physique;
  std::shared_ptr<const BodyModel> model;
  Betas betas;
  std::map<int, Pose> poses;  ///< By number.
};

[[nodiscard]] std::vector<DemoSubject> demoSubjects(const DemoOptions& options = {});

/// Writes recordings of demoSubjects() in SLP's layout. Throws FileError, having written nothing, unless `folder` is
/// new, is empty or holds this same demo.
void writeDemoDataset(const std::filesystem::path& folder, const DemoOptions& options = {},
                      const Progress& progress = {});

}  // namespace repose
