#pragma once

#include <algorithm>
#include <vector>

namespace repose {

/// Reorders `values`, which must not be empty. `share` is below 1.
[[nodiscard]] inline float quantile(std::vector<float>& values, double share) {
  const auto found = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, found);
  return *found;
}

}  // namespace repose
