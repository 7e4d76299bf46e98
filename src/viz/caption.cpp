#include "viz/caption.h"

#include <cmath>
#include <format>

namespace repose {
namespace {

// In points.
constexpr double kTitleHeight = 26;
constexpr double kKeyHeight = 42;
constexpr double kMargin = 8;
constexpr double kWidestKey = 240;

int keyHeight(double scale) { return static_cast<int>(std::lround(kKeyHeight * scale)); }

void drawScale(Canvas& canvas, const ColourScale& key, double top, const Theme& theme) {
  constexpr double kNumberWidth = 28;
  const double scale = canvas.scale();
  const double middle = canvas.width() / 2.0;
  const double halfBar = std::min(middle - kMargin * scale, kWidestKey * scale / 2) - kNumberWidth * scale;
  const double y = top + 13 * scale;
  if (halfBar < 1) return;
  canvas.stroke({{{{middle - halfBar, y}, {middle + halfBar, y}}}}, 8, mixed(theme.background, theme.text, 0.45F));
  for (int step = 0; step <= static_cast<int>(2 * halfBar); ++step) {
    canvas.disc({middle - halfBar + step, y}, 3.2, mapped(key.map, static_cast<float>(step / (2 * halfBar))));
  }
  const double beside = halfBar + 8 * scale;
  canvas.write({std::format("{:g}", key.low), {middle - beside, y}, Align::Right, theme.text});
  const char* sign = key.map == ColourMap::Difference ? "+" : "";
  canvas.write({std::format("{}{:g}{}", sign, key.high, key.openEnded ? "+" : ""),
                {middle + beside, y},
                Align::Left,
                theme.text});
  canvas.write({key.name, {middle, y + 17 * scale}, Align::Centre, theme.text});
}

void drawSwatches(Canvas& canvas, std::span<const Swatch> key, double top, const Theme& theme) {
  const double scale = canvas.scale();
  const double pitch = 64 * scale;
  Eigen::Vector2d at((canvas.width() - pitch * static_cast<double>(key.size())) / 2 + 12 * scale, top + 13 * scale);
  for (const Swatch& swatch : key) {
    canvas.disc(at, 4, swatch.colour);
    canvas.write({swatch.name, at + Eigen::Vector2d(9 * scale, 0), Align::Left, theme.text});
    at.x() += pitch;
  }
}

}  // namespace

int titleHeight(double scale) { return static_cast<int>(std::lround(kTitleHeight * scale)); }

Frame pictureFrame(const Frame& panel) {
  return {std::max(1, panel.width), std::max(1, panel.height - titleHeight(panel.scale) - keyHeight(panel.scale)),
          panel.scale};
}

Canvas captioned(const Canvas& picture, const Caption& caption, const Theme& theme) {
  const double scale = picture.scale();
  const int keyTop = titleHeight(scale) + picture.height();
  Canvas panel(picture.width(), keyTop + keyHeight(scale), scale, theme.background);
  panel.paste(picture, 0, titleHeight(scale));
  panel.write({caption.title, {picture.width() / 2.0, titleHeight(scale) / 2.0}, Align::Centre, theme.text, true});
  if (const auto* colourScale = std::get_if<ColourScale>(&caption.key)) {
    drawScale(panel, *colourScale, keyTop, theme);
  } else if (const auto* note = std::get_if<std::string>(&caption.key)) {
    panel.write({*note, {picture.width() / 2.0, keyTop + keyHeight(scale) / 2.0}, Align::Centre, theme.text});
  } else {
    drawSwatches(panel, std::get<std::vector<Swatch>>(caption.key), keyTop, theme);
  }
  return panel;
}

}  // namespace repose
