#pragma once

#include <QObject>
#include <thread>

#include "jobs/simulate_job.h"

namespace repose {

class Workspace;

/// Writes a set in the background, from the dialog that asks where to the message that says how it went.
class SetGeneration : public QObject {
  Q_OBJECT

 public:
  /// It uses the workspace's job bar.
  explicit SetGeneration(Workspace& workspace);

  /// Asks where the set of `options` goes, and starts on it.
  void offer(SimulateOptions options);
  void stop() { thread_.request_stop(); }
  [[nodiscard]] bool isRunning() const { return thread_.joinable(); }
  /// The last set that was written, if Review can open it. Else empty.
  [[nodiscard]] const std::filesystem::path& openableSet() const { return openableSet_; }
  /// In plain text, how the last run ended. Empty while one runs.
  [[nodiscard]] const QString& outcome() const { return outcome_; }

 signals:
  void changed();

 private:
  void start(SimulateOptions options);
  void finish(const SimulateOptions& options, const SimulateSummary& summary);

  Workspace& workspace_;
  std::filesystem::path openableSet_;
  QString outcome_;
  std::jthread thread_;  ///< Last, so that it ends before the rest goes.
};

}  // namespace repose
