#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/scores.h"
#include "core/progress.h"

namespace repose {

struct EvaluateOptions {
  std::filesystem::path dataset;
  /// SLP-3Dfits, or a simulated set's truth. Absent: the `truth` folder beside the dataset.
  std::optional<std::filesystem::path> truth{};
  std::optional<std::filesystem::path> models{};   ///< Absent: the built-in bodies.
  std::optional<std::filesystem::path> weights{};  ///< Absent: the network that comes with Repose.
  Inputs inputs = Inputs::Depth;
  bool refine = true;
  /// Empty: against SLP-3Dfits the published test set, danaLab's 81 to 102, and else all.
  std::vector<int> subjects{};
  std::optional<Cover> cover{};  ///< Absent: all.
  int threads = 0;               ///< 0: every core.
};

struct Evaluation {
  std::string network;
  Inputs inputs = Inputs::Depth;
  bool refined = false;
  std::size_t subjects = 0;
  bool isPublishedTest = false;  ///< All of the paper's 2,970 samples, against SLP-3Dfits.
  std::array<MeanScores, 3> byCover;
  std::array<MeanScores, 4> byPosture;  ///< A sample with no truth has no posture.
  MeanScores all;
  std::vector<std::string> failures;  ///< A line for each sample that was not scored.
  std::vector<std::string> warnings;  ///< What kept a scored sample from having every metric.
  bool cancelled = false;
};

/// Infers each chosen sample, knowing only the person's sex, and scores it. A sample that fails is counted and the rest
/// go on. Throws Error if nothing is chosen, the weights or the truth cannot be used, or every sample fails.
[[nodiscard]] Evaluation runEvaluate(const EvaluateOptions& options, const Progress& progress = {});

[[nodiscard]] std::string tableOf(const Evaluation& evaluation);
[[nodiscard]] std::string jsonOf(const Evaluation& evaluation);

}  // namespace repose
