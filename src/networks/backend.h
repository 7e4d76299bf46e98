#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.h"

// All that the rest of Repose sees of LibTorch.
namespace repose::networks {

/// A tensor in C order.
struct Block {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
  bool coarse = false;  ///< Three digits are enough, so a file may keep it in half precision.
};
using Blocks = std::map<std::string, Block, std::less<>>;

/// A network with its weights. Safe to use from several threads.
class Network {
 public:
  virtual ~Network() = default;
  /// The first axis of each block is the batch. It runs on the calling thread alone.
  [[nodiscard]] virtual Blocks run(const Blocks& inputs) const = 0;
};

/// What is absent takes the network's own default.
struct TrainingSettings {
  std::optional<int> steps{};
  std::optional<int> batch{};
  std::optional<double> rate{};
  std::map<std::string, double> lossWeights{};
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0: every core.
};

/// A folder of prepared examples holds parts, whose blocks have an example to each row, and may hold constants.
inline constexpr std::string_view kConstantsFile = "constants.pt";
inline constexpr std::string_view kPartPrefix = "part-";
/// A training's folder.
inline constexpr std::string_view kWeightsFile = "weights.pt";
inline constexpr std::string_view kLossesFile = "losses.csv";
inline constexpr std::string_view kCheckpointFile = "checkpoint.pt";

struct TrainingPlan {
  std::string network;
  std::filesystem::path examples;
  std::filesystem::path out;  ///< Training goes on from its checkpoint, if it has one.
  TrainingSettings settings;
  Blocks start{};  ///< Weights to fine-tune; empty for random ones.
};

struct TrainingSummary {
  int stepsDone = 0;  ///< Those before a resume too.
  int steps = 0;
  std::int64_t examples = 0;
  std::string device;
  std::map<std::string, double> heldOutLosses;  ///< Empty if there were too few examples to hold any out.
};

/// Each method throws Error if it cannot go on.
class Backend {
 public:
  virtual ~Backend() = default;
  /// The message names the first tensor that is missing, misshapen or not finite. Tensors left over are ignored.
  [[nodiscard]] virtual std::unique_ptr<Network> load(std::string_view network, const Blocks& weights) const = 0;
  /// As a state dict that PyTorch reads.
  [[nodiscard]] virtual std::string encode(const Blocks& blocks) const = 0;
  virtual TrainingSummary train(const TrainingPlan& plan, const Progress& progress) const = 0;
};

}  // namespace repose::networks

extern "C" [[gnu::visibility("default")]] const repose::networks::Backend* reposeNetworks();
