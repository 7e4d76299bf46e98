#pragma once

#include <filesystem>

#include "formats/array.h"

namespace repose {

[[nodiscard]] Array decodeNpy(std::string bytes);
[[nodiscard]] std::string encodeNpy(const Array& array);

[[nodiscard]] Array readNpy(const std::filesystem::path& file);
/// From the header alone. Throws FileError if the file is shorter than that says.
[[nodiscard]] Shape readNpyShape(const std::filesystem::path& file);
/// What NumPy calls `array[index]`, where `index` covers the leading axes. The rest of the file is not read.
[[nodiscard]] Array readNpySlice(const std::filesystem::path& file, const Shape& index);
void writeNpy(const std::filesystem::path& file, const Array& array);

}  // namespace repose
