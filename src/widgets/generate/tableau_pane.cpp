#include "widgets/generate/tableau_pane.h"

#include <QMouseEvent>
#include <QPainter>

#include "viz/tableau_picture.h"
#include "widgets/views/painting.h"

namespace repose {

TableauPane::TableauPane(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("3D view"));
  setToolTip(tr("Drag or use the arrow keys to turn. Scroll to zoom"));
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::OpenHandCursor);
  setMinimumSize(200, 200);
  connect(&renderer_, &BackgroundRenderer::rendered, this, [this](const Canvas& panel) {
    panel_ = panel;
    update();
  });
}

void TableauPane::setTableau(std::shared_ptr<const Tableau> tableau, const QString& title, const QString& note) {
  tableau_ = std::move(tableau);
  title_ = title;
  note_ = note;
  invalidate();
}

void TableauPane::lookFrom(const Orbit& orbit) {
  orbit_ = orbit;
  zoom_ = 1;
  invalidate();
}

void TableauPane::turn(QPointF points) {
  constexpr double kRadiansPerPoint = 0.008;
  orbit_.spin -= points.x() * kRadiansPerPoint;
  orbit_.tilt = std::clamp(orbit_.tilt + points.y() * kRadiansPerPoint, kLevelOrbit.tilt, kTopOrbit.tilt);
  invalidate();
}

void TableauPane::invalidate() {
  stale_ = true;
  update();
}

void TableauPane::redraw() {
  const Frame frame = pictureFrame(frameOf(size(), devicePixelRatio()));
  stale_ = tableau_ &&
           !renderer_.start([tableau = tableau_, frame, orbit = orbit_, zoom = zoom_, theme = themeOf(palette()),
                             caption = Caption{title_.toStdString(), note_.toStdString()}](SceneRenderer& renderer) {
             return captioned(tableauPicture(renderer, *tableau, frame, orbit, zoom, theme), caption, theme);
           });
}

bool TableauPane::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Resize || type == QEvent::PaletteChange || type == QEvent::DevicePixelRatioChange) invalidate();
  return QWidget::event(event);
}

void TableauPane::paintEvent(QPaintEvent* /*event*/) {
  if (stale_) redraw();
  {
    QPainter painter(this);
    painter.fillRect(rect(), toQColor(themeOf(palette()).background));
    if (tableau_) paintCanvas(painter, panel_);
    painter.setPen(palette().highlight().color());
    if (hasFocus()) painter.drawRect(rect().adjusted(0, 0, -1, -1));
  }
  if (renderer_.isUnusable()) BackgroundRenderer::paintExcuse(*this);
}

void TableauPane::mousePressEvent(QMouseEvent* event) { pointer_ = event->position(); }

void TableauPane::mouseMoveEvent(QMouseEvent* event) {
  turn(event->position() - std::exchange(pointer_, event->position()));
}

void TableauPane::keyPressEvent(QKeyEvent* event) {
  constexpr qreal kStepPoints = 20;
  const auto along = [&](Qt::Key less, Qt::Key more) { return int{event->key() == more} - int{event->key() == less}; };
  const QPointF direction(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
  if (direction.isNull()) return QWidget::keyPressEvent(event);
  turn(kStepPoints * direction);
}

void TableauPane::wheelEvent(QWheelEvent* event) {
  zoom_ = std::clamp(zoom_ * zoomFactorOf(*event), 0.5, 5.0);
  invalidate();
}

}  // namespace repose
