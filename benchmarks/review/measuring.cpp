#include "measuring.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <print>

#include "core/error.h"

namespace repose::benchmark {

void Timings::time(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t processorStart = std::clock();
  work();
  processorMs_ += 1e3 * static_cast<double>(std::clock() - processorStart) / CLOCKS_PER_SEC;
  add(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}

void Timings::print(std::string_view name) const {
  if (wallMs_.empty()) throw Error("Nothing was measured for \"{}\"", name);
  std::vector<double> sorted = wallMs_;
  std::ranges::sort(sorted);
  const std::size_t count = sorted.size();
  std::print("{:<32} {:5} times   median {:6.1f}   95% {:6.1f}   longest {:6.1f} ms", name, count, sorted[count / 2],
             sorted[count * 95 / 100], sorted.back());
  if (processorMs_ > 0) std::print("   processor {:6.1f} ms each", processorMs_ / static_cast<double>(count));
  std::println();
  std::fflush(stdout);
}

double Timings::perSecond() const {
  return 1e3 * static_cast<double>(wallMs_.size()) / std::reduce(wallMs_.begin(), wallMs_.end());
}

double residentMegabytes() {
  long pages = 0;
  long residentPages = 0;
  std::ifstream("/proc/self/statm") >> pages >> residentPages;
  return static_cast<double>(residentPages * sysconf(_SC_PAGESIZE)) / 1e6;
}

long openFiles() { return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd")); }

void limitOpenFiles(unsigned count) {
  const rlimit limit{count, count};
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) throw Error("Open files cannot be limited to {}", count);
}

}  // namespace repose::benchmark
