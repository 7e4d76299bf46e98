#pragma once

#include "widgets/inspector/inspector_page.h"

class QLabel;
class QListWidget;
class QPushButton;

namespace repose {

/// Every version of the current pose, to compare and to restore.
class HistoryPage : public InspectorPage {
  Q_OBJECT

 public:
  explicit HistoryPage(ReviewController& controller);

 protected:
  void refresh() override;
  void hideEvent(QHideEvent* event) override;

 private:
  void showHistory(const std::vector<Version>& history);
  /// Indices into the history, oldest first.
  [[nodiscard]] std::vector<int> selection() const;
  void compareSelection();

  std::vector<Version> history_;
  QListWidget* list_;
  QLabel* comparison_;
  QPushButton* restore_;
};

}  // namespace repose
