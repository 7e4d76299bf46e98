#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "networks/backend.h"

namespace repose {

inline constexpr std::array<std::string_view, 7> kTrainableNetworks = {
    "bednet", "bpwnet-mod1", "bpwnet-mod2", "bpwnet-cal", "betanet", "bpbnet-mod1", "bpbnet-mod2"};

struct TrainOptions {
  std::string network;
  /// Simulated sets, BodyPressureSD, and studies, whose accepted fits count.
  std::vector<std::filesystem::path> data;
  std::filesystem::path out;  ///< New, empty, or holding this same training.
  std::optional<std::filesystem::path> models{};
  std::optional<std::filesystem::path> from{};   ///< Weights to fine-tune, or "shipped".
  std::optional<std::filesystem::path> after{};  ///< Where the earlier stages of a published network are.
  bool prepareOnly = false;
  networks::TrainingSettings settings{};
};

struct PreparationSummary {
  std::size_t added = 0;              ///< Poses that this run prepared.
  std::vector<std::string> problems;  ///< What was left out, and why.
};

/// Turns the data into the network's examples, in `out`, unless an earlier run did. Throws Error, having changed
/// nothing, if the data or the weights cannot be opened or `out` holds something else.
PreparationSummary prepareTraining(const TrainOptions& options, const Progress& progress = {});
/// Trains on those examples, or goes on from the last checkpoint, and draws the loss curves.
networks::TrainingSummary runTraining(const TrainOptions& options, const Progress& progress = {});

}  // namespace repose
