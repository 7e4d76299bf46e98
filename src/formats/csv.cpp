#include "formats/csv.h"

namespace repose {

std::string csvText(std::string_view text) {
  const bool risky = !text.empty() && std::string_view("=+-@.( \t\r\n0123456789").contains(text.front());
  // Some locales' spreadsheets split at semicolons or tabs.
  if (!risky && text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = risky ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace repose
