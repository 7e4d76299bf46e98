#pragma once

#include <string_view>

namespace repose {

/// The bytes of a file under resources/, such as "bodies/female.npz". They are compiled into the program.
[[nodiscard]] std::string_view resource(std::string_view name);

}  // namespace repose
