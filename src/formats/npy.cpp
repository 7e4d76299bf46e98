#include "formats/npy.h"

#include <charconv>
#include <cstring>

#include "formats/files.h"

namespace repose {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

/// What follows a key in the header, which is a Python dict written out.
std::string_view valueAfter(std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of("'\": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) throw Error("its header has no '{}'", key);
  return header.substr(start);
}

Shape parseShape(std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) throw Error("its header has a damaged shape");
  Shape shape;
  // Python 2 ends long integers with an L.
  for (std::size_t at = 1; (at = text.find_first_not_of("L, ", at)) < end;) {
    const auto [next, error] = std::from_chars(text.data() + at, text.data() + end, shape.emplace_back());
    if (error != std::errc()) throw Error("its header has a damaged shape");
    at = next - text.data();
  }
  return shape;
}

}  // namespace

Array decodeNpy(std::string bytes) {
  if (bytes.size() < 12 || !bytes.starts_with(kMagic)) throw Error("it is not a NumPy array file");
  const std::size_t lengthBytes = bytes[6] == 1 ? 2 : 4;
  std::size_t length = 0;
  std::memcpy(&length, &bytes[8], lengthBytes);
  if (length > 0xffff || 8 + lengthBytes + length > bytes.size()) throw Error("its header is cut short or damaged");
  const std::string header = bytes.substr(8 + lengthBytes, length);
  bytes.erase(0, 8 + lengthBytes + length);
  const std::string_view code = valueAfter(header, "descr");
  return {code.substr(0, code.find_first_of("'\"")), parseShape(valueAfter(header, "shape")), std::move(bytes),
          valueAfter(header, "fortran_order").starts_with("True")};
}

std::string encodeNpy(const Array& array) {
  std::string extents;
  for (const std::size_t extent : array.shape()) extents += std::format("{}, ", extent);
  std::string header =
      std::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", array.dtype().code(), extents);
  // The data start on a multiple of 64 bytes.
  header.append(63 - (10 + header.size()) % 64, ' ') += '\n';
  const std::string versionAndLength{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return std::string(kMagic) + versionAndLength + header + array.bytes();
}

Array readNpy(const std::filesystem::path& file) {
  return namingFile(file, [&] { return decodeNpy(readFile(file)); });
}

void writeNpy(const std::filesystem::path& file, const Array& array) { writeFile(file, encodeNpy(array)); }

}  // namespace repose
