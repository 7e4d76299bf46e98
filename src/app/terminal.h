#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/progress.h"

namespace repose {

/// From now on the first Ctrl-C or SIGTERM asks for a stop, and the second ends the process. Call it before any
/// thread starts.
[[nodiscard]] std::stop_token stopOnSignal();

/// Shows a job's progress on stderr: a bar with the time left on a terminal, or else a line now and then for a log.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::stop_token stop);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Wipes the bar.
  ~ProgressBar();

  [[nodiscard]] const Progress& progress() const { return progress_; }

 private:
  using Clock = std::chrono::steady_clock;
  void show(std::size_t done, std::size_t total);

  std::string label_;
  Progress progress_;
  bool onTerminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
  std::optional<std::size_t> doneAtStart_;
};

/// Such as "2.4 s", "3 min 20 s" or "1 h 05 min".
[[nodiscard]] std::string durationText(std::chrono::duration<double> duration);
/// Such as "1 pose" or "45 poses".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// The first few `lines` on stderr, then how many more there are.
void printProblems(std::span<const std::string> lines);

}  // namespace repose
