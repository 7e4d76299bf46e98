#pragma once

#include <cstdint>
#include <expected>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "datasets/sample.h"
#include "fitting/guide.h"

namespace repose {

enum class InferenceFailure {
  NoDepth,    ///< The inputs include depth, and the sample has none.
  NoMat,      ///< Likewise.
  EmptyBed,   ///< Nobody lies there.
  UnlikeABed  ///< The recording shows something else, or nothing.
};

/// What a network says of one sample, in the sample's world.
struct Prediction {
  /// For a network that gives the parameters of the model it was asked with. Its guide then needs only `size`.
  struct Body {
    Betas betas;
    Pose pose;
  };
  std::optional<Body> body;
  Guide guide;
  MatFrame pressure;  ///< In kPa, on a grid of the network's own.
};

/// A trained network, with all that is done before and after it. Safe to use from several threads.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// For people to read, such as "BPWnet".
  [[nodiscard]] virtual std::string name() const = 0;
  /// Of the weights, so that results of the same network trained further are told apart.
  [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
  [[nodiscard]] virtual bool takes(Inputs inputs) const = 0;
  /// Reads the sample's depth and its mat, whichever it has, and never its marks.
  [[nodiscard]] virtual std::expected<Prediction, InferenceFailure> predict(const Sample& sample,
                                                                            const BodyModel& model) const = 0;
};

/// The network that comes with Repose. Loaded on the first call, then shared.
[[nodiscard]] std::shared_ptr<const Predictor> shippedPredictor();
/// From a file of weights or a folder of them: Repose's own network, BPWnet or BPBnet, told apart by their tensors.
/// Throws Error, naming the file and the cause, for weights that are missing, mismatched or damaged.
[[nodiscard]] std::shared_ptr<const Predictor> openPredictor(const std::filesystem::path& weights);

}  // namespace repose
