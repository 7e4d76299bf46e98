#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

namespace repose {

/// One value a pixel, indexed (row, column).
template <typename T>
using Image = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct RgbImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Red, green and blue of each pixel, row after row with no padding.
};

}  // namespace repose
