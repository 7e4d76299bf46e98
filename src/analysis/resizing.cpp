#include "analysis/resizing.h"

#include <algorithm>
#include <cmath>

namespace repose {
namespace {

/// Down the columns, and transposed, so that a second call does the rows.
Image<float> blurredOneWay(const Image<float>& image, const Eigen::ArrayXf& kernel) {
  const Eigen::Index rows = image.rows();
  Image<float> sums = Image<float>::Zero(rows, image.cols());
  for (Eigen::Index row = 0; row < rows; ++row) {
    for (Eigen::Index tap = 0; tap < kernel.size(); ++tap) {
      const Eigen::Index source = row + tap - kernel.size() / 2;
      sums.row(row) += kernel[tap] * image.row(source < 0 ? -1 - source : std::min(source, 2 * rows - 1 - source));
    }
  }
  return sums.transpose();
}

}  // namespace

double valueAt(const Image<float>& image, double column, double row) {
  if (!(column > -1 && column < image.cols() && row > -1 && row < image.rows())) return 0;
  const double left = std::floor(column);
  const double top = std::floor(row);
  const auto at = [&](double y, double x) -> double {
    const bool inside = x >= 0 && x < image.cols() && y >= 0 && y < image.rows();
    return inside ? image(static_cast<Eigen::Index>(y), static_cast<Eigen::Index>(x)) : 0;
  };
  const auto along = [&](double y) { return at(y, left) + (column - left) * (at(y, left + 1) - at(y, left)); };
  return along(top) + (row - top) * (along(top + 1) - along(top));
}

Image<float> resized(const Image<float>& image, int rows, int columns) {
  Image<float> result(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      result(row, column) = static_cast<float>(
          valueAt(image, column * (image.cols() - 1.0) / (columns - 1), row * (image.rows() - 1.0) / (rows - 1)));
    }
  }
  return result;
}

Image<float> blurred(const Image<float>& image, double sigma) {
  const int radius = static_cast<int>(std::lround(4 * sigma));
  Eigen::ArrayXf kernel =
      (-0.5 * (Eigen::ArrayXd::LinSpaced(2 * radius + 1, -radius, radius) / sigma).square()).exp().cast<float>();
  kernel /= kernel.sum();
  return blurredOneWay(blurredOneWay(image, kernel), kernel);
}

}  // namespace repose
