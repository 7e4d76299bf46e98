#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace repose::benchmark {

/// The times of repeated work.
class Timings {
 public:
  void add(double ms) { wallMs_.push_back(ms); }
  void time(const std::function<void()>& work);
  /// One row of a table: the count, the median, the 95th percentile and the longest, and the mean processor time.
  void print(std::string_view name) const;
  [[nodiscard]] double perSecond() const;

 private:
  std::vector<double> wallMs_;
  double processorMs_ = 0;
};

[[nodiscard]] double residentMegabytes();
[[nodiscard]] long openFiles();
void limitOpenFiles(unsigned count);

}  // namespace repose::benchmark
