#pragma once

#include "networks/backend.h"
#include "networks/model.h"

namespace repose::networks {

/// These share the blocks' memory.
[[nodiscard]] Tensors viewsOf(const Blocks& blocks);
[[nodiscard]] Blocks blocksOf(const Tensors& tensors);

/// As a state dict that PyTorch reads.
[[nodiscard]] std::string encodeTensors(const Tensors& tensors);
/// Only for files that Repose wrote. Throws FileError.
[[nodiscard]] Tensors readTensors(const std::filesystem::path& file);
/// A kill leaves the old bytes or all the new ones. Throws FileError.
void replaceFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace repose::networks
