#pragma once

#include <string>
#include <string_view>

namespace repose {

void appendUtf8(std::string& text, char32_t character);
/// Removes the first character from `text`, which is not empty. Throws Error if it is not UTF-8.
[[nodiscard]] char32_t takeUtf8(std::string_view& text);

}  // namespace repose
