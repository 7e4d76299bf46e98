#pragma once

#include <QElapsedTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace repose {

class ReviewController;

/// The right end of the status bar: how far Fit all has come, with a way to stop it, or else whether all is saved.
class JobBar : public QWidget {
  Q_OBJECT

 public:
  JobBar(ReviewController& controller, QWidget* parent);

 private:
  void showState();
  void showProgress(int done, int total);

  ReviewController& controller_;
  QLabel* state_;
  QProgressBar* progress_;
  QWidget* stop_ = nullptr;
  QElapsedTimer clock_;
};

}  // namespace repose
