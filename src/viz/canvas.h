#pragma once

#include <Eigen/Core>
#include <span>
#include <string>
#include <vector>

#include "core/image.h"
#include "viz/palette.h"

namespace repose {

struct Segment {
  Eigen::Vector2d from;
  Eigen::Vector2d to;
};

enum class Align { Left, Centre, Right };

/// A line of text that is still to be drawn: the window uses its own font, and files use lettered().
struct Label {
  std::string text;
  Eigen::Vector2d anchor;  ///< Halfway up the text.
  Align align = Align::Left;
  Colour colour;
  bool bold = false;
};

/// An image that is drawn on with smooth edges. Places are in pixels, with (0, 0) at the centre of the first. Widths
/// and radii are in points, of `scale` pixels each.
class Canvas {
 public:
  Canvas() = default;
  Canvas(RgbImage image, double scale);
  Canvas(int width, int height, double scale, Colour fill);

  [[nodiscard]] int width() const { return image_.width; }
  [[nodiscard]] int height() const { return image_.height; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] const RgbImage& image() const { return image_; }
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }

  [[nodiscard]] Colour at(int column, int row) const;
  void blend(int column, int row, Colour colour, float opacity = 1);
  /// With round ends. Where segments overlap they are no darker. Pixels that are true in `spared` stay as they are.
  void stroke(std::span<const Segment> segments, double width, Colour colour, float opacity = 1,
              const Image<bool>& spared = {});
  void disc(const Eigen::Vector2d& centre, double radius, Colour colour);
  void write(Label label) { labels_.push_back(std::move(label)); }
  /// `other` must fit.
  void paste(const Canvas& other, int column, int row);

 private:
  RgbImage image_;
  double scale_ = 1;
  std::vector<Label> labels_;
};

/// The canvas with its labels drawn in a built-in font.
[[nodiscard]] RgbImage lettered(Canvas canvas);

}  // namespace repose
