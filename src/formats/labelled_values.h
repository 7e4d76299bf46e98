#pragma once

#include <string>
#include <string_view>
#include <vector>

// The numbers of a small file of settings, whose layout is not known beforehand.
namespace repose {

struct LabelledValue {
  /// The labels that it stands under, and its own. In lower case, with only their letters and digits.
  std::string section;
  std::string label;
  std::vector<double> numbers;  ///< A matrix is flattened.
};

/// In the file's order. A matrix that is written as rows, cols and data has the label above those. Throws Error.
[[nodiscard]] std::vector<LabelledValue> labelledValuesOfJson(std::string_view json);
/// The same for YAML, lines of "label = value", a table with one row or column of values, and bare numbers.
[[nodiscard]] std::vector<LabelledValue> labelledValuesOfText(std::string_view text);

}  // namespace repose
