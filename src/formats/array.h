#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/image.h"

namespace repose {

/// The type of an array's elements, as NumPy describes it.
struct DType {
  char kind = 'f';  ///< b(ool), i(nt), u(nsigned), f(loat), S (bytes) or U (UTF-32).
  std::size_t bytes = 8;

  template <typename T>
  static constexpr DType of() {
    static_assert(std::is_arithmetic_v<T>);
    return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
  }
  [[nodiscard]] bool isText() const { return kind == 'S' || kind == 'U'; }
  /// Such as "<f4".
  [[nodiscard]] std::string code() const;
  bool operator==(const DType&) const = default;
};

using Shape = std::vector<std::size_t>;
/// Such as "3×14×45".
[[nodiscard]] std::string shapeText(const Shape& shape);
/// The number of elements. Throws Error past 32 dimensions or 2³¹ elements.
[[nodiscard]] std::size_t elementCount(const Shape& shape);

/// An array of any number of dimensions. Whatever its file held, it is in C order and little-endian here.
class Array {
 public:
  Array() = default;
  /// `code` is NumPy's, such as ">f8". Throws Error for a type with no plain values, or bytes of the wrong length.
  Array(std::string_view code, Shape shape, std::string bytes, bool fortranOrder = false);

  /// From values in C order. A column-major Eigen matrix of 3×N is an array of N×3 as it lies.
  template <typename T>
  static Array of(Shape shape, const T* values) {
    std::string bytes(reinterpret_cast<const char*>(values), elementCount(shape) * sizeof(T));
    return {DType::of<T>().code(), std::move(shape), std::move(bytes)};
  }
  /// From an Eigen matrix or array of either storage order, as rows × columns.
  template <typename Derived>
  static Array ofMatrix(const Eigen::DenseBase<Derived>& matrix) {
    const Image<typename Derived::Scalar> byRows = matrix.derived().array();
    return of({static_cast<std::size_t>(byRows.rows()), static_cast<std::size_t>(byRows.cols())}, byRows.data());
  }
  template <typename T>
  static Array ofScalar(T value) {
    return of({}, &value);
  }
  /// From UTF-8 strings, as NumPy's unicode type.
  static Array ofTexts(Shape shape, const std::vector<std::string>& texts);
  static Array ofText(std::string_view text) { return ofTexts({}, {std::string(text)}); }

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / dtype_.bytes; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  /// Converted to T, which is float, double, int or std::int64_t. Throws Error for text, and for a value that an
  /// integer T cannot hold exactly.
  template <typename T>
  [[nodiscard]] std::vector<T> values() const {
    std::vector<T> result(size());
    convertInto(result.data());
    return result;
  }
  /// As values(), for an array of two dimensions. Throws Error for any other.
  template <typename T>
  [[nodiscard]] Image<T> matrix() const {
    requireMatrix();
    Image<T> result(shape_[0], shape_[1]);
    convertInto(result.data());
    return result;
  }
  /// Axis i of the result is axis `axes[i]` of this array.
  [[nodiscard]] Array transposed(const Shape& axes) const;
  /// The one string that the array holds, in UTF-8. Throws Error if it holds anything else.
  [[nodiscard]] std::string text() const;

  bool operator==(const Array&) const = default;

 private:
  template <typename T>
  void convertInto(T* out) const;
  void requireMatrix() const;

  DType dtype_;
  Shape shape_{0};
  std::string bytes_;
};

using NamedArrays = std::map<std::string, Array, std::less<>>;
using ArrayNames = std::vector<std::string>;

/// Throws Error, naming the array, if there is none.
[[nodiscard]] const Array& requiredArray(const NamedArrays& arrays, std::string_view name);

}  // namespace repose
