#include "viz/canvas.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace repose {
namespace {

/// Calls `visit(column, row, coverage)` for the pixels within `radius` of a segment.
void cover(const Segment& segment, double radius, int width, int height, const auto& visit) {
  const Eigen::Vector2d along = segment.to - segment.from;
  if (!along.allFinite()) return;
  const double reach = radius + 0.5;
  const double perSquaredLength = 1 / std::max(along.squaredNorm(), 1e-12);
  const auto range = [reach](double a, double b, double size) {
    return std::pair(static_cast<int>(std::clamp(std::ceil(std::min(a, b) - reach), 0.0, size)),
                     static_cast<int>(std::clamp(std::floor(std::max(a, b) + reach), -1.0, size - 1)));
  };
  const auto [firstRow, lastRow] = range(segment.from.y(), segment.to.y(), height);
  const auto columnAt = [&](double row) {
    return segment.from.x() + along.x() * std::clamp((row - segment.from.y()) / along.y(), 0.0, 1.0);
  };
  for (int row = firstRow; row <= lastRow; ++row) {
    const auto [first, last] = std::abs(along.y()) < 1 ? range(segment.from.x(), segment.to.x(), width)
                                                       : range(columnAt(row - reach), columnAt(row + reach), width);
    for (int column = first; column <= last; ++column) {
      const double x = column - segment.from.x();
      const double y = row - segment.from.y();
      const double share = std::min(std::max((x * along.x() + y * along.y()) * perSquaredLength, 0.0), 1.0);
      const double squared = std::pow(x - share * along.x(), 2) + std::pow(y - share * along.y(), 2);
      if (squared < reach * reach)
        visit(column, row, std::min(static_cast<float>(reach) - std::sqrt(static_cast<float>(squared)), 1.F));
    }
  }
}

}  // namespace

Canvas::Canvas(RgbImage image, double scale) : image_(std::move(image)), scale_(scale) {}

Canvas::Canvas(int width, int height, double scale, Colour fill)
    : image_{width, height, std::vector<std::uint8_t>(3UZ * width * height)}, scale_(scale) {
  for (auto pixel = image_.pixels.begin(), end = image_.pixels.end(); pixel != end;) {
    *pixel++ = fill.red;
    *pixel++ = fill.green;
    *pixel++ = fill.blue;
  }
}

Colour Canvas::at(int column, int row) const {
  const std::uint8_t* pixel = &image_.pixels[3UZ * (row * width() + column)];
  return {pixel[0], pixel[1], pixel[2]};
}

void Canvas::blend(int column, int row, Colour colour, float opacity) {
  const Colour result = mixed(at(column, row), colour, opacity);
  std::uint8_t* pixel = &image_.pixels[3UZ * (row * width() + column)];
  pixel[0] = result.red;
  pixel[1] = result.green;
  pixel[2] = result.blue;
}

void Canvas::stroke(std::span<const Segment> segments, double width, Colour colour, float opacity,
                    const Image<bool>& spared) {
  // All zero between calls, so that a stroke costs only the pixels it touches.
  thread_local std::vector<float> storage;
  storage.resize(std::max(storage.size(), image_.pixels.size() / 3));
  const std::span coverage(storage);
  std::vector<std::pair<int, int>> touched;
  touched.reserve(16 * segments.size() + 256);
  for (const Segment& segment : segments) {
    cover(segment, width * scale_ / 2, image_.width, image_.height, [&](int column, int row, float share) {
      if (spared.size() > 0 && spared(row, column)) return;
      float& most = coverage[row * image_.width + column];
      if (most == 0) touched.emplace_back(column, row);
      most = std::max(most, share);
    });
  }
  for (const auto& [column, row] : touched) {
    blend(column, row, colour, opacity * std::exchange(coverage[row * image_.width + column], 0));
  }
}

void Canvas::disc(const Eigen::Vector2d& centre, double radius, Colour colour) {
  stroke({{{centre, centre}}}, 2 * radius, colour);
}

void Canvas::paste(const Canvas& other, int column, int row) {
  for (int r = 0; r < other.height(); ++r) {
    std::copy_n(other.image_.pixels.data() + 3UZ * r * other.width(), 3 * other.width(),
                image_.pixels.data() + 3UZ * ((row + r) * width() + column));
  }
  for (Label label : other.labels_) {
    label.anchor += Eigen::Vector2d(column, row);
    write(std::move(label));
  }
}

}  // namespace repose
