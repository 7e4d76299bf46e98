#pragma once

#include <filesystem>

#include "formats/array.h"

namespace repose {

/// Those of `names` that a pickled dict has; "a/b" is key b of the dict under key a. Reads protocols 0 to 5, from
/// Python 2 or 3, and runs no code. A value may be a NumPy array or scalar, a chumpy array, a SciPy sparse matrix
/// (made dense), a string, a number, or lists of numbers. The values under other keys may be anything.
[[nodiscard]] NamedArrays decodePickle(std::string_view bytes, const ArrayNames& names);
[[nodiscard]] NamedArrays readPickle(const std::filesystem::path& file, const ArrayNames& names);

/// A dict in protocol 3, which NumPy 1 and 2 both load. A single text becomes a Python string.
[[nodiscard]] std::string encodePickle(const NamedArrays& arrays);

}  // namespace repose
