#pragma once

#include <QWidget>
#include <memory>
#include <optional>

class QAction;

namespace repose {

class ReviewController;

/// The current sample in four views side by side, and the tools that correct its fit.
class SampleViews : public QWidget {
  Q_OBJECT

 public:
  enum class Pane { Scene, Camera, Depth, Mat };

  /// Each has a key and a tooltip, and works once the window has it in a menu or a toolbar.
  struct Actions {
    QList<QAction*> tools;      ///< Joints, marks, erase: one is checked.
    QList<QAction*> toolAids;   ///< Skip a mark, remove what is under the pointer, brush size.
    QList<QAction*> cameras;    ///< Top, side, underside, reset zoom.
    QList<QAction*> layers;     ///< Points, bed, skeleton, see-through, outline, infrared.
    QList<QAction*> pressures;  ///< The pressure view, and which pressure shows outside it.
  };

  /// It has its own strip of buttons for the tools, cameras and layers.
  explicit SampleViews(ReviewController* controller, QWidget* parent = nullptr);
  ~SampleViews() override;

  [[nodiscard]] const Actions& viewActions() const;

  [[nodiscard]] QWidget* pane(Pane which) const;
  /// Where a joint or a mark is drawn, in the coordinates of that pane. Nothing if it is not drawn there.
  [[nodiscard]] std::optional<QPointF> jointPosition(Pane which, int joint) const;
  [[nodiscard]] std::optional<QPointF> markPosition(Pane which, int mark) const;
  /// Whether every view has painted the controller's present state. The 3D view renders on a thread of its own.
  [[nodiscard]] bool isUpToDate() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
