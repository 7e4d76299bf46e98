#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace repose {

/// Hands items from many threads to `write`, in batches and on a thread of its own. So no core waits for the disk, and
/// one flush serves all the results that came during the last.
template <typename Item>
class BatchWriter {
 public:
  explicit BatchWriter(std::function<void(const std::vector<Item>&)> write)
      : write_(std::move(write)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  /// Rethrows a failure to write, which is how the producers learn to stop.
  void add(Item item) {
    const std::scoped_lock guard(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    waiting_.push_back(std::move(item));
  }

  /// Writes what is left. Rethrows a failure to write.
  void finish() {
    thread_.request_stop();
    thread_.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Leaves the study free most of the time, for a reviewer's edits and for readers in other processes.
  static constexpr std::chrono::milliseconds kPause{100};

  void run(const std::stop_token& stop) {
    std::unique_lock guard(mutex_);
    while (!stop.stop_requested() || !waiting_.empty()) {
      pause_.wait_for(guard, stop, kPause, [] { return false; });
      if (waiting_.empty()) continue;
      const std::vector<Item> batch = std::exchange(waiting_, {});
      guard.unlock();
      try {
        write_(batch);
      } catch (...) {
        guard.lock();
        failure_ = std::current_exception();
        return;
      }
      guard.lock();
    }
  }

  std::function<void(const std::vector<Item>&)> write_;
  std::mutex mutex_;
  std::condition_variable_any pause_;
  std::vector<Item> waiting_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace repose
