#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.h"
#include "jobs/fit_job.h"
#include "simulation/simulator.h"

namespace repose {

enum class SetFormat { Slp, Training };
/// As `--format` spells them.
inline constexpr std::array<std::string_view, 2> kSetFormatNames = {"slp", "training"};

struct SimulateOptions {
  std::filesystem::path out;  ///< New, empty, or holding a part of this same set.
  std::size_t count = 0;      ///< Of poses in the whole set, each under three covers.
  std::uint64_t seed = 0;
  SimulationSettings settings{};
  std::optional<std::filesystem::path> models{};  ///< Absent: the built-in bodies.
  std::vector<Pose> examples{};                   ///< As for Simulator: see acceptedPoses.
  SetFormat format = SetFormat::Slp;
  bool meshes = false;
  bool colour = true;  ///< And infrared. The training format has neither.
  Shard shard{};       ///< Of the people.
  int threads = 0;     ///< 0: every core.
  /// Gets each pose as it is made. Called from any thread, one call at a time.
  std::function<void(const SimulatedPose&)> onPose{};
};

struct SimulateSummary {
  std::size_t written = 0;            ///< Poses, here and below.
  std::size_t kept = 0;               ///< An earlier run wrote them.
  std::vector<std::string> problems;  ///< One line for each pose that could not be made.
  Redraws redraws;                    ///< Summed over those written.
  std::chrono::duration<double> elapsed{};
  bool cancelled = false;
};

/// The accepted fits of a study. Throws Error if it has none.
[[nodiscard]] std::vector<Pose> acceptedPoses(const Study& study);

/// Writes those poses of the set that `out` lacks. A pose that fails is reported and the rest go on. Throws Error,
/// having changed nothing, for settings out of range or a folder that holds anything but this set.
SimulateSummary runSimulate(const SimulateOptions& options, const Progress& progress = {});

}  // namespace repose
