#pragma once

#include <QWidget>
#include <functional>

#include "viz/canvas.h"
#include "widgets/views/view_state.h"

namespace repose {

/// What the 3D view and the images do alike: show a panel, mark the hovered place, zoom, pan, and drag joints.
class ViewPane : public QWidget {
  Q_OBJECT

 public:
  ViewPane(ViewState* state, QWidget* parent);

  /// Where the pane draws a joint or a mark, in its own coordinates.
  [[nodiscard]] std::optional<QPointF> jointPosition(int joint) const;
  [[nodiscard]] std::optional<QPointF> markPosition(int mark) const;
  [[nodiscard]] virtual bool isUpToDate() const { return !stale_; }
  /// Removes the mark or the pin under the pointer, if the pointer is here and there is one.
  bool removeHovered();

 protected:
  /// What a pressed button does until it is let go. Places are pixels of the picture.
  struct Gesture {
    std::function<void(const Eigen::Vector2d& pixel)> move;
    std::function<void()> finish = [] {};
    std::function<void()> cancel = [] {};
  };

  [[nodiscard]] virtual View view() const = 0;
  [[nodiscard]] virtual Viewport viewport() const = 0;
  virtual void setViewport(const Viewport& viewport) = 0;
  /// Whether there is a scene and a picture of it to point at.
  [[nodiscard]] virtual bool showsScene() const = 0;
  [[nodiscard]] virtual bool showsMarks() const = 0;
  [[nodiscard]] virtual std::optional<Eigen::Vector3d> placeAt(const Eigen::Vector2d& pixel) const = 0;
  /// The left button's work away from any joint.
  [[nodiscard]] virtual Gesture press(const Eigen::Vector2d& pixel) = 0;
  /// Brings `panel` up to date, or starts to. Returns false if it has to be asked again.
  virtual bool redraw(Canvas& panel) = 0;
  /// The brush's radius in pixels of the picture, where the brush can be used.
  [[nodiscard]] virtual std::optional<double> brushRadius() const { return std::nullopt; }

  [[nodiscard]] ViewState& state() const { return *state_; }
  [[nodiscard]] Frame frame() const;
  [[nodiscard]] bool canUse(Tool tool) const;
  /// Whether the pointer has stayed where its button went down.
  [[nodiscard]] bool isClick() const { return restingAt_.has_value(); }
  [[nodiscard]] Gesture pan(const Eigen::Vector2d& pixel);
  void invalidate();
  void showPanel(Canvas panel);

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] Eigen::Vector2d toPixel(QPointF position) const;
  [[nodiscard]] QPointF toPosition(const Eigen::Vector3d& point) const;
  [[nodiscard]] std::optional<int> hoveredJoint() const;
  [[nodiscard]] std::optional<int> hoveredMark() const;
  [[nodiscard]] Gesture dragJoint(int joint, const Eigen::Vector2d& pixel);
  void paintPointer(QPainter& painter) const;
  void cancelGesture();

  ViewState* state_;
  Canvas panel_;
  bool stale_ = true;
  std::optional<Eigen::Vector2d> pointer_;
  std::optional<Gesture> gesture_;
  Qt::MouseButton button_ = Qt::NoButton;
  std::optional<QPointF> restingAt_;  ///< Where the button went down, until the pointer clearly moves.
};

}  // namespace repose
