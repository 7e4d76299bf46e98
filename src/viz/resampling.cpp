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

/// Reads an image between its pixels. It holds copies of the sizes, which the compiler could otherwise not keep in
/// registers while bytes are written.
struct Bilinear {
  const std::uint8_t* pixels;
  int width;
  int height;

  /// The three channels lie 21 bits apart in one word and are mixed together, with weights in 64ths.
  Colour operator()(float x, float y) const {
    const auto spread = [](const std::uint8_t* p) {
      return p[0] | std::uint64_t{p[1]} << 21 | std::uint64_t{p[2]} << 42;
    };
    const auto mix = [](std::uint64_t a, std::uint64_t b, int at) { return a * (64 - (at & 63)) + b * (at & 63); };
    const int across = std::max(static_cast<int>(64 * x), 0);
    const int down = std::max(static_cast<int>(64 * y), 0);
    const int right = across / 64 + 1 < width ? 3 : 0;
    const std::uint8_t* upper = pixels + 3 * (down / 64 * width + across / 64);
    const std::uint8_t* lower = upper + (down / 64 + 1 < height ? 3 * width : 0);
    const std::uint64_t sum =
        mix(mix(spread(upper), spread(upper + right), across), mix(spread(lower), spread(lower + right), across), down);
    return {static_cast<std::uint8_t>(sum >> 12), static_cast<std::uint8_t>(sum >> 33),
            static_cast<std::uint8_t>(sum >> 54)};
  }
};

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
  const Bilinear colourAt{image.pixels.data(), image.width, image.height};
  const Eigen::ArrayXf columns = Eigen::ArrayXf::LinSpaced(frame.width, 0, static_cast<float>(frame.width - 1));
  Eigen::ArrayX2f places(frame.width, 2);
  std::uint8_t* out = result.pixels.data();
  for (int row = 0; row < frame.height; ++row) {
    const Eigen::Vector3f start = matrix * Eigen::Vector3f(0, static_cast<float>(row), 1);
    for (int axis = 0; axis < 2; ++axis) {
      places.col(axis) = (start[axis] + matrix(axis, 0) * columns) / (start.z() + matrix(2, 0) * columns);
    }
    for (int column = 0; column < places.rows(); ++column) {
      const float x = places(column, 0);
      const float y = places(column, 1);
      const Colour colour = x >= -0.5F && y >= -0.5F && x < end.x() && y < end.y() ? colourAt(x, y) : outside;
      *out++ = colour.red;
      *out++ = colour.green;
      *out++ = colour.blue;
    }
  }
  return result;
}

}  // namespace

Canvas resampled(const RgbImage& image, const Projection& source, const View& view, Colour outside) {
  return {warped(image, source.matrix() * view.projection.matrix().inverse(), view.frame, outside), view.frame.scale};
}

}  // namespace repose
