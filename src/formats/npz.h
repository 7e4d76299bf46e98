#pragma once

#include <filesystem>

#include "formats/array.h"

namespace repose {

/// Quick leaves the archive a little larger.
enum class Deflation { Usual, Quick };

/// Those of `names` that the archive has. Its other members are not read, so they may hold anything.
[[nodiscard]] NamedArrays decodeNpz(std::string_view bytes, const ArrayNames& names);
/// Deflated. The same arrays always give the same bytes.
[[nodiscard]] std::string encodeNpz(const NamedArrays& arrays, Deflation deflation = Deflation::Usual);

/// Reads no more of the file than those arrays.
[[nodiscard]] NamedArrays readNpz(const std::filesystem::path& file, const ArrayNames& names);
void writeNpz(const std::filesystem::path& file, const NamedArrays& arrays);

}  // namespace repose
