#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <utility>
#include <vector>

#include "networks/backend.h"

namespace repose::published {

/// The values in the order in which Eigen stores them: 3×N points are a block of N×3, and an Image is its rows.
template <typename Derived>
[[nodiscard]] networks::Block blockOf(std::vector<std::int64_t> shape, const Eigen::DenseBase<Derived>& values) {
  const auto& plain = values.derived().eval();
  return {std::move(shape), std::vector<float>(plain.data(), plain.data() + plain.size())};
}

}  // namespace repose::published
