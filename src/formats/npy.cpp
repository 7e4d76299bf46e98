#include "formats/npy.h"

#include <charconv>
#include <cstring>

#include "formats/file_parts.h"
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

struct Header {
  std::string code;
  Shape shape;
  bool fortranOrder;
  std::size_t length;
};

Header parseHeader(std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with(kMagic)) throw Error("it is not a NumPy array file");
  const std::size_t lengthBytes = bytes[6] == 1 ? 2 : 4;
  std::size_t length = 0;
  std::memcpy(&length, &bytes[8], lengthBytes);
  if (length > 0xffff || 8 + lengthBytes + length > bytes.size()) throw Error("its header is cut short or damaged");
  const std::string_view dict = bytes.substr(8 + lengthBytes, length);
  const std::string_view code = valueAfter(dict, "descr");
  return {std::string(code.substr(0, code.find_first_of("'\""))), parseShape(valueAfter(dict, "shape")),
          valueAfter(dict, "fortran_order").starts_with("True"), 8 + lengthBytes + length};
}

Header readHeader(const std::filesystem::path& file) { return parseHeader(readFilePart(file, 0, 12 + 0xffff)); }

std::size_t bytesOf(const Header& header, const Shape& shape) {
  return elementCount(shape) * Array(header.code, {0}, "").dtype().bytes;
}

}  // namespace

Array decodeNpy(std::string bytes) {
  const Header header = parseHeader(bytes);
  bytes.erase(0, header.length);
  return {header.code, header.shape, std::move(bytes), header.fortranOrder};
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

Shape readNpyShape(const std::filesystem::path& file) {
  return namingFile(file, [&] {
    const Header header = readHeader(file);
    if (readFilePart(file, header.length + bytesOf(header, header.shape) - 1, 1).empty())
      throw Error("it is cut short");
    return header.shape;
  });
}

Array readNpySlice(const std::filesystem::path& file, const Shape& index) {
  return namingFile(file, [&] {
    const Header header = readHeader(file);
    if (header.fortranOrder) throw Error("it is in Fortran order, and only C order can be read in parts");
    std::size_t slice = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      if (axis >= header.shape.size() || index[axis] >= header.shape[axis]) {
        throw Error("an array of {} has no index {} on axis {}", shapeText(header.shape), index[axis], axis);
      }
      slice = slice * header.shape[axis] + index[axis];
    }
    const Shape shape(header.shape.begin() + std::ssize(index), header.shape.end());
    const std::size_t length = bytesOf(header, shape);
    return Array(header.code, shape, readFilePart(file, header.length + slice * length, length));
  });
}

void writeNpy(const std::filesystem::path& file, const Array& array) { writeFile(file, encodeNpy(array)); }

}  // namespace repose
