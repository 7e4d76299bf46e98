#pragma once

#include <QTabWidget>

namespace repose {

class ReviewController;
class VerdictPage;

/// The narrow panel beside the views: verdict and residuals, joints, shape, weights and history of the current pose.
class Inspector : public QTabWidget {
  Q_OBJECT

 public:
  /// In the order of the tabs.
  enum class Page { Verdict, Joints, Shape, Weights, History };

  explicit Inspector(ReviewController& controller, QWidget* parent = nullptr);

  void showPage(Page page);
  /// Puts the cursor in the note. Enter or Escape leaves it again.
  void focusNote();

 private:
  VerdictPage* verdictPage_;
};

}  // namespace repose
