#pragma once

#include <array>

#include "widgets/inspector/inspector_page.h"

class QComboBox;
class QLabel;
class QListWidget;
class QPushButton;

namespace repose {

class ValueSlider;

/// Sliders that turn the selected joint, and the pose's pins.
class JointsPage : public InspectorPage {
  Q_OBJECT

 public:
  explicit JointsPage(ReviewController& controller);

 protected:
  void refresh() override;

 private:
  [[nodiscard]] int joint() const;
  [[nodiscard]] Pose turned(int axis, double degrees);
  void showPins();

  QComboBox* joints_;
  std::array<ValueSlider*, 3> axes_{};
  std::optional<Pose> beforeGesture_;
  QListWidget* pins_;
  std::vector<int> pinned_;
  QLabel* noPins_;
  QPushButton* unpin_;
  QPushButton* unpinAll_;
};

}  // namespace repose
