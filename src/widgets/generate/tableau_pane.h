#pragma once

#include <QWidget>
#include <memory>

#include "simulation/simulator.h"
#include "widgets/views/background_renderer.h"

namespace repose {

inline constexpr Orbit kBedsideOrbit{.tilt = -0.9, .spin = -0.85};
inline constexpr Orbit kLevelOrbit{.tilt = -std::numbers::pi / 2, .spin = -std::numbers::pi / 2};

/// One moment of a simulation in 3D. A drag or the arrow keys turn it, and the wheel zooms.
class TableauPane : public QWidget {
  Q_OBJECT

 public:
  explicit TableauPane(QWidget* parent = nullptr);

  /// `tableau` may be null. `note` goes under the picture.
  void setTableau(std::shared_ptr<const Tableau> tableau, const QString& title, const QString& note);
  /// Zooms to the whole bed too.
  void lookFrom(const Orbit& orbit);
  /// Whether it has drawn all it was given.
  [[nodiscard]] bool isUpToDate() const { return !stale_ && !renderer_.isBusy(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void turn(QPointF points);
  void invalidate();
  void redraw();

  std::shared_ptr<const Tableau> tableau_;
  QString title_;
  QString note_;
  Orbit orbit_ = kBedsideOrbit;
  double zoom_ = 1;
  QPointF pointer_;
  Canvas panel_;
  bool stale_ = false;
  BackgroundRenderer renderer_;
};

}  // namespace repose
