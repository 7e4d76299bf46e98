#pragma once

#include <filesystem>

#include "formats/array.h"

namespace repose {

[[nodiscard]] Array decodeNpy(std::string bytes);
[[nodiscard]] std::string encodeNpy(const Array& array);

[[nodiscard]] Array readNpy(const std::filesystem::path& file);
void writeNpy(const std::filesystem::path& file, const Array& array);

}  // namespace repose
