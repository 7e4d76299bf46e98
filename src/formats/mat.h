#pragma once

#include <filesystem>

#include "formats/array.h"

namespace repose {

/// A real numeric variable of a MATLAB file, with MATLAB's shape, as SciPy would give it.
[[nodiscard]] Array readMat(const std::filesystem::path& file, const std::string& variable);
/// As doubles, in a compressed level 5 file.
void writeMat(const std::filesystem::path& file, const std::string& variable, const Array& array);

}  // namespace repose
