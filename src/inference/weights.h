#pragma once

#include <filesystem>
#include <string_view>

#include "networks/backend.h"

namespace repose {

/// Loads LibTorch on the first call, which no other command should have to wait for. Throws Error if it is missing.
[[nodiscard]] const networks::Backend& networkBackend();

/// The tensors of a PyTorch checkpoint. Throws Error if it is none, or is damaged.
[[nodiscard]] networks::Blocks decodeWeights(std::string_view bytes);
/// As decodeWeights, and an error names the file.
[[nodiscard]] networks::Blocks readWeights(const std::filesystem::path& file);

}  // namespace repose
