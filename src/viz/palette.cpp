#include "viz/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace repose {
namespace {

// Evenly spaced in Oklab, so that the straight lines between them are too.
constexpr std::array<Colour, 9> kHeightStops = {{{30, 36, 52},
                                                 {52, 58, 73},
                                                 {76, 82, 94},
                                                 {102, 107, 117},
                                                 {128, 132, 140},
                                                 {156, 159, 163},
                                                 {185, 187, 188},
                                                 {214, 215, 213},
                                                 {244, 244, 238}}};
constexpr std::array<Colour, 9> kDistanceStops = {{{240, 235, 226},
                                                   {236, 211, 207},
                                                   {231, 187, 188},
                                                   {225, 162, 170},
                                                   {217, 138, 152},
                                                   {209, 114, 134},
                                                   {200, 88, 117},
                                                   {189, 59, 100},
                                                   {178, 16, 84}}};
constexpr std::array<Colour, 9> kDifferenceStops = {{{13, 83, 175},
                                                     {77, 124, 194},
                                                     {130, 163, 212},
                                                     {185, 202, 227},
                                                     {242, 242, 242},
                                                     {226, 192, 188},
                                                     {207, 142, 136},
                                                     {184, 92, 87},
                                                     {158, 34, 37}}};
// Viridis, by Nathaniel Smith, Stefan van der Walt and Eric Firing (CC0).
constexpr std::array<Colour, 9> kPressureStops = {{{68, 1, 84},
                                                   {71, 45, 123},
                                                   {59, 82, 139},
                                                   {44, 114, 142},
                                                   {33, 145, 140},
                                                   {39, 173, 129},
                                                   {92, 200, 99},
                                                   {170, 220, 50},
                                                   {253, 231, 37}}};

}  // namespace

Colour sideColour(Side side) {
  if (side == Side::Middle) return kMiddleColour;
  return side == Side::Left ? kLeftColour : kRightColour;
}

Colour mixed(Colour from, Colour to, float share) {
  const auto mix = [share](float a, float b) { return static_cast<std::uint8_t>(std::rint(a + share * (b - a))); };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

Colour mapped(ColourMap map, float share) {
  static constexpr std::array kMaps = {kHeightStops, kPressureStops, kDistanceStops, kDifferenceStops};
  const auto& stops = kMaps[static_cast<int>(map)];
  const float place = (share > 0 ? std::min(share, 1.F) : 0) * static_cast<float>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mixed(stops[below], stops[below + 1], place - static_cast<float>(below));
}

}  // namespace repose
