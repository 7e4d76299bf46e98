#pragma once

#include <string>
#include <string_view>

namespace repose {

/// A CSV cell that a spreadsheet shows as text. One that it could take for a formula, a number or a date starts with
/// an apostrophe.
[[nodiscard]] std::string csvText(std::string_view text);

}  // namespace repose
