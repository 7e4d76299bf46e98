#pragma once

#include <QImage>
#include <QPolygonF>
#include <QWidget>

namespace repose {

/// A picture with up to four corners on it, of which the first two are the head end. They are in the picture's pixels,
/// and may lie outside it.
class CornersView : public QWidget {
  Q_OBJECT

 public:
  static constexpr int kCorners = 4;

  explicit CornersView(QImage picture, QWidget* parent = nullptr);

  [[nodiscard]] const QPolygonF& corners() const { return corners_; }
  /// With fewer than four, each click adds one.
  void setCorners(const QPolygonF& corners);
  [[nodiscard]] QTransform widgetFromPicture() const { return widgetFromPicture_; }
  [[nodiscard]] QSize sizeHint() const override { return {680, 580}; }

 Q_SIGNALS:
  /// The user is about to change the corners, with a click, a drag or a key.
  void editBegan();
  void edited();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void frameAll();
  /// No farther than the widget's edge, where it can still be reached.
  void moveChosenTo(QPointF inWidget);

  QImage picture_;
  QPolygonF corners_;
  QTransform widgetFromPicture_;
  int chosen_ = 0;
  QPointF grip_;  ///< From the pointer to the corner that it drags.
};

}  // namespace repose
