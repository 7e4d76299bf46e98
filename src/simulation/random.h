#pragma once

#include <cstdint>
#include <random>

namespace repose {

/// Values from `low` to `high`. A fixed value has both the same.
struct Range {
  double low = 0;
  double high = 0;

  constexpr Range() = default;
  constexpr Range(double value) : low(value), high(value) {}
  constexpr Range(double from, double to) : low(from), high(to) {}
  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
  bool operator==(const Range&) const = default;
};

/// A stream of random numbers. Each part of a simulation draws from a branch of its own, so that leaving one part out,
/// or changing its settings, changes no other.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed), engine_(seed) {}

  /// Depends on this stream's seed and on `key`, but not on what has been drawn.
  [[nodiscard]] Random branch(std::uint64_t key) const {
    std::mt19937_64 mixer(seed_ ^ (0x9E3779B97F4A7C15 * (key + 1)));
    return Random(mixer());
  }

  double uniform() { return std::uniform_real_distribution<double>()(engine_); }
  double within(const Range& range) { return range.low + uniform() * (range.high - range.low); }
  /// Both ends included.
  int wholeWithin(const Range& range) {
    return std::uniform_int_distribution<int>(static_cast<int>(range.low), static_cast<int>(range.high))(engine_);
  }
  /// From -`reach` to `reach`.
  double around(double reach) { return within({-reach, reach}); }
  bool chance(double probability) { return uniform() < probability; }
  double normal() { return normal_(engine_); }

 private:
  std::uint64_t seed_;
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace repose
