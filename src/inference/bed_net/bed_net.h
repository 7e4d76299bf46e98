#pragma once

#include "inference/example.h"
#include "inference/predictor.h"

// Repose's own network, between samples and its tensors.
namespace repose {

[[nodiscard]] std::unique_ptr<Preparer> bedNetPreparer();
/// Throws Error if `weights` are not this network's.
[[nodiscard]] std::shared_ptr<const Predictor> bedNetPredictor(const networks::Blocks& weights, std::string name);

}  // namespace repose
