#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace repose {

/// How a long job reports to its caller and learns that it should stop.
struct Progress {
  /// Called from any thread, one call at a time.
  std::function<void(std::size_t done, std::size_t total)> onAdvance;
  std::stop_token stop;

  void advance(std::size_t done, std::size_t total) const {
    if (onAdvance) onAdvance(done, total);
  }
  [[nodiscard]] bool cancelled() const { return stop.stop_requested(); }
};

}  // namespace repose
