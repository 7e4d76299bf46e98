#include "viz/resampling.h"

#include <algorithm>

namespace repose {
namespace {

RgbImage blank(int width, int height) { return {width, height, std::vector<std::uint8_t>(3UZ * width * height)}; }

RgbImage halved(const RgbImage& image) {
  RgbImage half = blank(image.width / 2, image.height / 2);
  std::uint8_t* out = half.pixels.data();
  for (int row = 0; row < half.height; ++row) {
    const std::uint8_t* upper = &image.pixels[6UZ * row * image.width];
    const std::uint8_t* lower = upper + 3 * image.width;
    for (int column = 0; column < half.width; ++column, upper += 6, lower += 6) {
      for (int c = 0; c < 3; ++c) *out++ = (upper[c] + upper[c + 3] + lower[c] + lower[c + 3] + 2) / 4;
    }
  }
  return half;
}

/// Bilinear, with weights in 256ths.
void interpolate(const RgbImage& image, float x, float y, std::uint8_t* out) {
  const int across = static_cast<int>(256 * std::max(x, 0.F));
  const int down = static_cast<int>(256 * std::max(y, 0.F));
  const int column = across >> 8;
  const int row = down >> 8;
  const int toRight = column + 1 < image.width ? 3 : 0;
  const std::uint8_t* upper = &image.pixels[3UZ * (row * image.width + column)];
  const std::uint8_t* lower = upper + (row + 1 < image.height ? 3 * image.width : 0);
  const auto mix = [](int a, int b, int weight) { return (a << 8) + (b - a) * (weight & 255); };
  for (int c = 0; c < 3; ++c) {
    out[c] = mix(mix(upper[c], upper[c + toRight], across), mix(lower[c], lower[c + toRight], across), down) >> 16;
  }
}

RgbImage warped(const RgbImage& image, const Eigen::Matrix3d& imageFromView, const Frame& frame, Colour outside) {
  // Interpolation alone would skip pixels of an image that is shown at less than half its size.
  const auto fromCentre = [&](double right) -> Eigen::Vector2d {
    return (imageFromView * Eigen::Vector3d(frame.width / 2.0 + right, frame.height / 2.0, 1)).hnormalized();
  };
  if ((fromCentre(1) - fromCentre(0)).norm() > 2 && std::min(image.width, image.height) > 1) {
    const Eigen::Affine2d halfFromWhole = Eigen::Translation2d(-0.25, -0.25) * Eigen::Scaling(0.5);
    return warped(halved(image), halfFromWhole.matrix() * imageFromView, frame, outside);
  }
  RgbImage result = blank(frame.width, frame.height);
  const Eigen::Matrix3f matrix = imageFromView.cast<float>();
  const Eigen::Array2f end = Eigen::Array2f(image.width, image.height) - 0.5F;
  std::uint8_t* out = result.pixels.data();
  for (int row = 0; row < frame.height; ++row) {
    const Eigen::Vector3f start = matrix * Eigen::Vector3f(0, static_cast<float>(row), 1);
    for (int column = 0; column < frame.width; ++column, out += 3) {
      const Eigen::Vector3f at = start + static_cast<float>(column) * matrix.col(0);
      const float x = at.x() / at.z();
      const float y = at.y() / at.z();
      if (x >= -0.5F && y >= -0.5F && x < end.x() && y < end.y()) {
        interpolate(image, x, y, out);
      } else {
        std::ranges::copy(std::array{outside.red, outside.green, outside.blue}, out);
      }
    }
  }
  return result;
}

}  // namespace

Canvas resampled(const RgbImage& image, const Projection& source, const View& view, Colour outside) {
  return {warped(image, source.matrix() * view.projection.matrix().inverse(), view.frame, outside), view.frame.scale};
}

}  // namespace repose
