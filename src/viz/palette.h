#pragma once

#include <cstdint>

#include "body/skeleton.h"

namespace repose {

/// In sRGB.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Colour&) const = default;
};

// Okabe and Ito's colours, which stay distinct with every common kind of colour blindness.
inline constexpr Colour kLeftColour{230, 159, 0};
inline constexpr Colour kRightColour{86, 180, 233};
inline constexpr Colour kDoubtColour{240, 228, 66};
inline constexpr Colour kGhostColour{0, 158, 115};
inline constexpr Colour kErasedColour{213, 94, 0};

inline constexpr Colour kMiddleColour{245, 245, 245};
/// Edges every light line, so that it shows on any image.
inline constexpr Colour kInkColour{20, 22, 28};

[[nodiscard]] Colour sideColour(Side side);
/// `from` at share 0, `to` at share 1.
[[nodiscard]] Colour mixed(Colour from, Colour to, float share);

/// In each, equal steps of value look like equal steps of lightness. Difference is lightest in its middle.
enum class ColourMap { Height, Pressure, Distance, Difference };
/// `share` runs from 0 to 1, and is held to that range. NaN counts as 0.
[[nodiscard]] Colour mapped(ColourMap map, float share);

/// What surrounds the data. The data's own colours are the same in every theme.
struct Theme {
  Colour background;
  Colour text;
  Colour bed;
  Colour points;

  bool operator==(const Theme&) const = default;
};
inline constexpr Theme kLightTheme{{246, 247, 249}, {66, 72, 84}, {205, 212, 223}, {36, 104, 124}};
inline constexpr Theme kDarkTheme{{27, 29, 34}, {190, 196, 207}, {52, 57, 68}, {62, 160, 176}};

}  // namespace repose
