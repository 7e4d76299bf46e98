#include "formats/utf8.h"

#include <bit>

#include "core/error.h"

namespace repose {

void appendUtf8(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int tail = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80 >> tail) | (character >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((character >> (6 * i)) & 0x3f));
}

char32_t takeUtf8(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t ones = std::countl_one(lead);
  if (ones == 1 || ones > 4 || ones > text.size()) throw Error("a text is not UTF-8");
  char32_t character = lead & (0x7f >> ones);
  for (std::size_t i = 1; i < ones; ++i) character = (character << 6) | (text[i] & 0x3f);
  text.remove_prefix(ones == 0 ? 1 : ones);
  return character;
}

}  // namespace repose
