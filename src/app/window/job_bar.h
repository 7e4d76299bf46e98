#pragma once

#include <QElapsedTimer>
#include <QWidget>
#include <optional>

class QLabel;
class QProgressBar;

namespace repose {

/// A place at the right end of the status bar: how far a job has come, with a way to stop it, or else a short state.
class JobBar : public QWidget {
  Q_OBJECT

 public:
  explicit JobBar(QWidget* parent);

  /// `progressPattern` gets how many are done, how many there are, and the time left.
  void begin(const QString& text, const QString& progressPattern, const QString& stopTip);
  void advance(int done, int total);
  /// Ends the job, if there is one.
  void rest(const QString& text = {});

 signals:
  void stopRequested();

 private:
  QLabel* state_;
  QProgressBar* progress_;
  QWidget* stop_ = nullptr;
  QString progressPattern_;  ///< Empty while there is no job.
  QElapsedTimer clock_;
  std::optional<int> doneAtClockStart_;  ///< A job that resumes starts partway.
};

}  // namespace repose
