#include "app/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <print>
#include <ranges>
#include <thread>

namespace repose {
namespace {

constexpr const char* kWipeLine = "\r\033[K";

std::size_t terminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::stop_token stopOnSignal() {
  sigset_t stoppers;
  sigemptyset(&stoppers);
  sigaddset(&stoppers, SIGINT);
  sigaddset(&stoppers, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stoppers, nullptr);
  std::stop_source source;
  // A thread, since a signal handler may not run a stop source's callbacks.
  std::thread([stoppers, source]() mutable {
    int received = 0;
    sigwait(&stoppers, &received);
    source.request_stop();
    sigwait(&stoppers, &received);
    std::_Exit(1);
  }).detach();
  return source.get_token();
}

ProgressBar::ProgressBar(std::string label, std::stop_token stop)
    : label_(std::move(label)),
      progress_{[this](std::size_t done, std::size_t total) { show(done, total); }, std::move(stop)},
      onTerminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (onTerminal_) std::fputs(kWipeLine, stderr);
}

void ProgressBar::show(std::size_t done, std::size_t total) {
  using namespace std::chrono_literals;
  constexpr std::size_t kBarWidth = 24;
  const Clock::time_point now = Clock::now();
  const bool first = !doneAtStart_;
  // What a resumed job had done before says nothing of its speed.
  if (first) doneAtStart_ = done;
  if (total == 0 || (onTerminal_ ? !first && now - shown_ < 100ms : now - shown_ < 10s)) return;
  shown_ = now;
  std::string status = std::format("{} of {}", done, total);
  if (done > *doneAtStart_ && done < total) {
    const double share = static_cast<double>(total - done) / static_cast<double>(done - *doneAtStart_);
    status += std::format(", {} left", durationText((now - start_) * share));
  }
  if (!onTerminal_) {
    std::println(stderr, "{}: {}", label_, status);
    return;
  }
  const std::string filled(kBarWidth * std::min(done, total) / total, '#');
  const std::string line = std::format("{} [{:.<{}}] {}", label_, filled, kBarWidth, status);
  std::print(stderr, "{}{}", kWipeLine, line.substr(0, terminalColumns() - 1));
}

std::string durationText(std::chrono::duration<double> duration) {
  const long seconds = std::lround(duration.count());
  if (seconds < 10) return std::format("{:.1f} s", duration.count());
  if (seconds < 60) return std::format("{} s", seconds);
  if (seconds < 3600) return std::format("{} min {:02} s", seconds / 60, seconds % 60);
  return std::format("{} h {:02} min", seconds / 3600, seconds / 60 % 60);
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void printProblems(std::span<const std::string> lines) {
  constexpr std::size_t kShown = 20;
  for (const std::string& line : lines | std::views::take(kShown)) std::println(stderr, "{}", line);
  if (lines.size() > kShown) std::println(stderr, "And {} more.", lines.size() - kShown);
}

}  // namespace repose
