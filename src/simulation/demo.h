#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/progress.h"
#include "simulation/simulator.h"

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

/// What the simulator makes of one pose of the demo. Safe to call from several threads.
[[nodiscard]] SimulatedPose simulateDemoPose(const DemoOptions& options, const PoseId& id);

/// Writes simulated people on a flat bed in SLP's layout, and gives the truth about those it finished. Throws
/// FileError, having written nothing, unless `folder` is new, is empty or holds this same demo.
std::vector<DemoSubject> writeDemoDataset(const std::filesystem::path& folder, const DemoOptions& options = {},
                                          const Progress& progress = {});

}  // namespace repose
