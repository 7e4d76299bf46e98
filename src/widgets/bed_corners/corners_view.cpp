#include "widgets/bed_corners/corners_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>

#include "widgets/views/painting.h"

namespace repose {
namespace {

constexpr double kHandleRadius = 10;

}  // namespace

CornersView::CornersView(QImage picture, QWidget* parent) : QWidget(parent), picture_(std::move(picture)) {
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::CrossCursor);
  setMinimumSize(320, 320);
  setAccessibleName(tr("Depth image with the bed's corners"));
}

void CornersView::setCorners(const QPolygonF& corners) {
  corners_ = corners;
  chosen_ = 0;
  frameAll();
  update();
}

void CornersView::frameAll() {
  // With room for corners that the camera does not see.
  const QRectF whole = picture_.rect();
  const auto widened = [&](double share) { return whole + share * QMarginsF(1, 1, 1, 1) * whole.width(); };
  const QRectF shown = widened(0.06) | (corners_.boundingRect() & widened(0.5));
  const double scale =
      std::min((width() - 4 * kHandleRadius) / shown.width(), (height() - 4 * kHandleRadius) / shown.height());
  widgetFromPicture_ = QTransform::fromTranslate(width() / 2.0, height() / 2.0)
                           .scale(scale, scale)
                           .translate(-shown.center().x(), -shown.center().y());
}

void CornersView::resizeEvent(QResizeEvent* /*event*/) { frameAll(); }

void CornersView::paintEvent(QPaintEvent* /*event*/) {
  const QColor ink = toQColor(kInkColour);
  const QColor light = toQColor(kMiddleColour);
  const QColor head = toQColor(kDoubtColour);
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.fillRect(rect(), toQColor(themeOf(palette()).bed));
  // Pixels are counted from the centre of the first.
  painter.drawImage(widgetFromPicture_.mapRect(QRectF(picture_.rect()).translated(-0.5, -0.5)), picture_);

  const QPolygonF at = widgetFromPicture_.map(corners_);
  for (qsizetype side = 0; side < (at.size() == kCorners ? kCorners : at.size() - 1); ++side) {
    const QLineF line(at[side], at[(side + 1) % kCorners]);
    const double thickness = side == 0 ? 4 : 1.5;
    painter.setPen({ink, thickness + 2});
    painter.drawLine(line);
    painter.setPen({side == 0 ? head : light, thickness});
    painter.drawLine(line);
  }
  const auto drawTag = [&](QPointF centre, const QString& text, const QColor& fill, double edge) {
    QRectF box(0, 0, std::max(2 * kHandleRadius, fontMetrics().horizontalAdvance(text) + 12.0), 2 * kHandleRadius);
    box.moveCenter(centre);
    painter.setPen({ink, edge});
    painter.setBrush(fill);
    painter.drawRoundedRect(box, kHandleRadius, kHandleRadius);
    painter.drawText(box, Qt::AlignCenter, text);
  };
  if (at.size() > 1) drawTag(QLineF(at[0], at[1]).center(), tr("Head"), head, 1);
  for (int corner = 0; corner < at.size(); ++corner) {
    if (corner == chosen_ && hasFocus()) {
      painter.setPen({ink, 1});
      painter.setBrush(palette().highlight());
      painter.drawEllipse(at[corner], kHandleRadius + 4, kHandleRadius + 4);
    }
    drawTag(at[corner], locale().toString(corner + 1), corner < 2 ? head : light, 1);
  }
}

void CornersView::moveChosenTo(QPointF inWidget) {
  const QPointF reachable(std::clamp<double>(inWidget.x(), 0, width()), std::clamp<double>(inWidget.y(), 0, height()));
  corners_[chosen_] = widgetFromPicture_.inverted().map(reachable);
  update();
  Q_EMIT edited();
}

void CornersView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  Q_EMIT editBegan();
  grip_ = {};
  if (corners_.size() < kCorners) {
    chosen_ = static_cast<int>(corners_.size());
    corners_.emplace_back();
  } else {
    const QPolygonF at = widgetFromPicture_.map(corners_);
    const auto distance = [&](QPointF corner) { return QLineF(corner, event->position()).length(); };
    chosen_ = static_cast<int>(std::ranges::min_element(at, {}, distance) - at.begin());
    if (distance(at[chosen_]) <= kHandleRadius) grip_ = at[chosen_] - event->position();
  }
  moveChosenTo(event->position() + grip_);
}

void CornersView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() & Qt::LeftButton && !corners_.isEmpty()) moveChosenTo(event->position() + grip_);
}

void CornersView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF step((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
  const bool chooses = key >= Qt::Key_1 && key <= Qt::Key_4;
  if (!chooses && step.isNull()) return QWidget::keyPressEvent(event);
  const bool completes = corners_.size() < kCorners;
  if (chooses) chosen_ = key - Qt::Key_1;
  if (chooses && !completes) return update();
  if (!event->isAutoRepeat()) Q_EMIT editBegan();
  // The keys have no way to point, so they start from a bed in the middle of the picture.
  const QPolygonF usual =
      QTransform::fromScale(picture_.width(), picture_.height()).map(QPolygonF(QRectF(0.35, 0.2, 0.3, 0.6)));
  corners_ += usual.first(kCorners).mid(corners_.size());
  moveChosenTo(widgetFromPicture_.map(corners_[chosen_]) + step * (event->modifiers() & Qt::ShiftModifier ? 20 : 2));
}

}  // namespace repose
