#pragma once

#include <string>
#include <string_view>

#include "formats/array.h"

namespace repose {

/// The elements of an array of `shape`, each `width` bytes, in C order. `stride` is the number of bytes between
/// neighbours along each axis. They must all lie within `bytes`.
[[nodiscard]] std::string toCOrder(std::string_view bytes, const Shape& shape, const Shape& stride, std::size_t width);

}  // namespace repose
