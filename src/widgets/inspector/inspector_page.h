#pragma once

#include <QPointer>
#include <QWidget>

#include "widgets/review_controller.h"

namespace repose {

/// A tab of the inspector. It follows the controller only while it is on show, so that hidden tabs cost nothing.
class InspectorPage : public QWidget {
 public:
  explicit InspectorPage(ReviewController& controller) : controller_(&controller) {}

 protected:
  /// Null once the window has closed the study, which it may do before it removes its widgets.
  [[nodiscard]] ReviewController* controller() const { return controller_; }
  [[nodiscard]] bool canEdit() const { return controller_->current() && !controller_->isReadOnly(); }

  template <typename Signal>
  void refreshOn(Signal signal) {
    connect(controller_, signal, this, [this] {
      if (isVisible()) refresh();
    });
  }
  virtual void refresh() = 0;

  void showEvent(QShowEvent*) override {
    if (controller_) refresh();
  }

 private:
  QPointer<ReviewController> controller_;
};

}  // namespace repose
