#pragma once

#include <QDialog>
#include <QPolygonF>
#include <optional>
#include <vector>

#include "datasets/camera/camera_recording.h"

class QLabel;

namespace repose {

class CornersView;

/// Shows where a camera's bed is taken to be, and lets the user move its corners. It changes nothing itself.
class BedCornersDialog : public QDialog {
  Q_OBJECT

 public:
  /// Shows the frame of `pose`, or another if that is damaged.
  BedCornersDialog(const CameraRecording& recording, const PoseId& pose, QWidget* parent = nullptr);

  /// Present once the dialog is accepted.
  [[nodiscard]] const std::optional<BedPlace>& bed() const { return bed_; }

 private:
  struct Step {
    QPolygonF corners;
    std::optional<BedPlace> bed;
  };

  [[nodiscard]] QLayout* makePanel();
  [[nodiscard]] QPolygonF cornersOf(const std::optional<BedPlace>& bed) const;
  void remember();
  void goTo(const Step& step);
  void placeBetweenCorners();
  void refresh();

  Eigen::Matrix3d pixelFromCamera_;
  BedFinder finder_;
  std::optional<BedPlace> found_;
  std::optional<BedPlace> bed_;
  QString objection_;  ///< Why the corners give no bed.
  std::vector<Step> earlier_;
  CornersView* view_;
  QLabel* state_;
  QLabel* size_;
  QLabel* distance_;
  QLabel* tilt_;
  QPushButton* swap_ = nullptr;
  QPushButton* reset_ = nullptr;
  QPushButton* undo_ = nullptr;
  QPushButton* use_ = nullptr;
};

}  // namespace repose
