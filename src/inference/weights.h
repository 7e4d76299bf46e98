#pragma once

#include <filesystem>
#include <string_view>

#include "networks/backend.h"

namespace repose {

/// Loads LibTorch on the first call, which no other command should have to wait for. Throws Error if it is missing.
[[nodiscard]] const networks::Backend& networkBackend();

/// Those of Repose's own network, which are compiled into the program.
[[nodiscard]] networks::Blocks shippedWeights();
/// `path` itself, or the weights of the training whose folder it is.
[[nodiscard]] std::filesystem::path weightsFileAt(const std::filesystem::path& path);
/// The tensors of a PyTorch checkpoint. Throws FileError if it is none, or is damaged.
[[nodiscard]] networks::Blocks readWeights(const std::filesystem::path& file);
/// A hash of the values. Pass one network's as the `seed` of the next to cover several.
[[nodiscard]] std::uint64_t fingerprintOf(const networks::Blocks& weights, std::uint64_t seed = 0);

}  // namespace repose
