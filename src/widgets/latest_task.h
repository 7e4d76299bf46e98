#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>

namespace repose {

/// Runs work on a thread of its own, and skips to the latest request when it falls behind. Call it from the GUI thread.
class LatestTask : public QObject {
 public:
  /// What to do on the GUI thread once the work is done.
  using Sequel = std::function<void()>;

  /// `work` must not throw.
  void request(std::function<Sequel()> work);
  [[nodiscard]] bool isBusy() const { return running_; }

 private:
  void startNext();

  std::function<Sequel()> next_;
  bool running_ = false;
  QThreadPool thread_;
};

}  // namespace repose
