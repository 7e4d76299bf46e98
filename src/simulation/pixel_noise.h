#pragma once

#include <cstdint>

#include "simulation/random.h"

namespace repose {

/// Random numbers that are a hash of a pixel's index, so that a loop over pixels vectorises.
class PixelNoise {
 public:
  explicit PixelNoise(Random& random) : key_(static_cast<std::uint32_t>(random.uniform() * 0x1p32)) {}

  /// From 0 up to 1.
  [[nodiscard]] float uniform(int pixel) const {
    return static_cast<float>(static_cast<int>(bits(pixel) >> 8)) * 0x1p-24F;
  }

  /// The sum of four bytes, with mean 0 and variance 1. It reaches 3.4 at most.
  [[nodiscard]] float normal(int pixel) const {
    const std::uint32_t word = bits(pixel);
    const std::uint32_t pairs = (word & 0xFF00FF) + (word >> 8 & 0xFF00FF);
    return static_cast<float>(static_cast<int>((pairs & 0xFFFF) + (pairs >> 16)) - 510) * (1 / 147.8F);
  }

 private:
  [[nodiscard]] std::uint32_t bits(int pixel) const {
    std::uint32_t word = static_cast<std::uint32_t>(pixel) * 0x9E3779B1 + key_;
    word = (word ^ word >> 16) * 0x85EBCA6B;
    word = (word ^ word >> 13) * 0xC2B2AE35;
    return word ^ word >> 16;
  }

  std::uint32_t key_;
};

}  // namespace repose
