#include "formats/array.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "formats/strides.h"
#include "formats/utf8.h"

namespace repose {
namespace {

static_assert(std::endian::native == std::endian::little);

DType parseCode(std::string_view code) {
  std::string_view rest = code;
  if (!rest.empty() && std::string_view("<>|=").contains(rest.front())) rest.remove_prefix(1);
  std::uint32_t width = 0;
  if (rest.size() >= 2 && std::from_chars(rest.begin() + 1, rest.end(), width).ptr == rest.end() && width > 0) {
    const DType type{rest.front(), std::size_t{width} * (rest.front() == 'U' ? 4 : 1)};
    const bool integer = (type.kind == 'i' || type.kind == 'u') && std::has_single_bit(width) && width <= 8;
    const bool real = type.kind == 'f' && (width == 2 || width == 4 || width == 8);
    if (integer || real || type == DType{'b', 1} || type.isText()) return type;
  }
  throw Error("an array holds elements of type '{:.20}', which are neither real numbers nor text", code);
}

template <typename To, typename From>
To converted(From value) {
  if constexpr (std::is_integral_v<To>) {
    bool exact = false;
    if constexpr (std::is_integral_v<From>) {
      exact = std::in_range<To>(value);
    } else {
      constexpr double kLimit = -static_cast<double>(std::numeric_limits<To>::min());
      exact = value >= -kLimit && value < kLimit && value == std::floor(value);
    }
    if (!exact) throw Error("an array holds {} where an index or a count belongs", value);
  }
  return static_cast<To>(value);
}

template <typename From, typename To>
void convertAll(const std::string& bytes, To* out) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(From)) {
    if constexpr (std::is_same_v<From, Eigen::half>) {
      std::uint16_t bits = 0;
      std::memcpy(&bits, &bytes[at], sizeof bits);
      *out++ = converted<To>(static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits)));
    } else {
      From value;
      std::memcpy(&value, &bytes[at], sizeof value);
      *out++ = converted<To>(value);
    }
  }
}

template <typename... Types, typename To>
bool convertIfOneOf(DType type, const std::string& bytes, To* out) {
  return ((type == DType::of<Types>() && (convertAll<Types>(bytes, out), true)) || ...);
}

}  // namespace

std::string DType::code() const {
  return std::format("{}{}{}", bytes == 1 || kind == 'S' ? '|' : '<', kind, kind == 'U' ? bytes / 4 : bytes);
}

std::string shapeText(const Shape& shape) {
  std::string text;
  for (const std::size_t extent : shape) text += (text.empty() ? "" : "×") + std::to_string(extent);
  return text.empty() ? "a single value" : text;
}

std::size_t elementCount(const Shape& shape) {
  constexpr std::size_t kMaxElements = std::numeric_limits<int>::max();
  if (shape.size() > 32) throw Error("an array has {} dimensions", shape.size());
  std::size_t count = 1;
  for (const std::size_t extent : shape) {
    count *= extent;
    if (extent > kMaxElements || count > kMaxElements) throw Error("an array of {} is too large", shapeText(shape));
  }
  return count;
}

Array::Array(std::string_view code, Shape shape, std::string bytes, bool fortranOrder)
    : dtype_(parseCode(code)), shape_(std::move(shape)), bytes_(std::move(bytes)) {
  if (bytes_.size() % dtype_.bytes != 0 || size() != elementCount(shape_)) {
    throw Error("an array of {} has {} bytes where it needs {}: the file is cut short or damaged", shapeText(shape_),
                bytes_.size(), elementCount(shape_) * dtype_.bytes);
  }
  if (code.starts_with('>') && dtype_.kind != 'S') {
    const std::size_t word = dtype_.kind == 'U' ? 4 : dtype_.bytes;
    for (auto at = bytes_.begin(); at != bytes_.end(); at += word) std::reverse(at, at + word);
  }
  if (fortranOrder && shape_.size() > 1) {
    Shape stride(shape_.size(), dtype_.bytes);
    for (std::size_t axis = 1; axis < shape_.size(); ++axis) stride[axis] = stride[axis - 1] * shape_[axis - 1];
    bytes_ = toCOrder(bytes_, shape_, stride, dtype_.bytes);
  }
}

Array Array::transposed(const Shape& axes) const {
  if (!std::ranges::is_permutation(axes, std::views::iota(std::size_t{0}, shape_.size()))) {
    throw Error("an array of {} has no axes {}", shapeText(shape_), shapeText(axes));
  }
  Shape shape;
  Shape stride;
  for (const std::size_t axis : axes) {
    shape.push_back(shape_[axis]);
    stride.push_back(dtype_.bytes * elementCount(Shape(shape_.begin() + axis + 1, shape_.end())));
  }
  return {dtype_.code(), shape, toCOrder(bytes_, shape, stride, dtype_.bytes)};
}

Array Array::ofTexts(Shape shape, const std::vector<std::string>& texts) {
  std::vector<std::u32string> wide;
  std::size_t width = 1;
  for (std::string_view rest : texts) {
    wide.emplace_back();
    while (!rest.empty()) wide.back() += takeUtf8(rest);
    width = std::max(width, wide.back().size());
  }
  std::string bytes;
  for (std::u32string& text : wide) {
    text.resize(width);
    bytes.append(reinterpret_cast<const char*>(text.data()), 4 * width);
  }
  return {DType{'U', 4 * width}.code(), std::move(shape), std::move(bytes)};
}

std::string Array::text() const {
  if (!dtype_.isText() || size() != 1) throw Error("an array of {} stands where a text belongs", dtype_.code());
  if (dtype_.kind == 'S') return bytes_.substr(0, bytes_.find('\0'));
  std::string text;
  for (std::size_t at = 0; at < bytes_.size(); at += 4) {
    char32_t character = 0;
    std::memcpy(&character, &bytes_[at], 4);
    if (character == 0) break;
    appendUtf8(text, character);
  }
  return text;
}

template <typename T>
void Array::convertInto(T* out) const {
  if (dtype_ == DType{'f', 2}) {
    convertAll<Eigen::half>(bytes_, out);
  } else if (!convertIfOneOf<float, double, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t,
                             std::int16_t, std::int32_t, std::int64_t>(dtype_.kind == 'b' ? DType{'u', 1} : dtype_,
                                                                       bytes_, out)) {
    throw Error("a text stands where numbers belong");
  }
}
template void Array::convertInto(float*) const;
template void Array::convertInto(double*) const;
template void Array::convertInto(int*) const;
template void Array::convertInto(std::int64_t*) const;

void Array::requireMatrix() const {
  if (shape_.size() != 2) throw Error("an array of {} stands where rows and columns belong", shapeText(shape_));
}

const Array& requiredArray(const NamedArrays& arrays, std::string_view name) {
  const auto found = arrays.find(name);
  if (found == arrays.end()) throw Error("it has no '{}'", name);
  return found->second;
}

}  // namespace repose
