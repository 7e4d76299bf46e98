#include "widgets/views/view_pane.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include "viz/picking.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/views/painting.h"

namespace repose {
namespace {

/// Light with a dark edge, so that it shows on anything.
void paintEdged(QPainter& painter, const QPainterPath& path) {
  painter.strokePath(path, QPen(QColor(0, 0, 0, 150), 3.2));
  painter.strokePath(path, QPen(Qt::white, 1.4));
}

void paintRing(QPainter& painter, QPointF centre, qreal radius) {
  QPainterPath ring;
  ring.addEllipse(centre, radius, radius);
  paintEdged(painter, ring);
}

void paintCrosshair(QPainter& painter, QPointF centre) {
  QPainterPath arms;
  for (const QPointF direction : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
    arms.moveTo(centre + 4 * direction);
    arms.lineTo(centre + 10 * direction);
  }
  paintEdged(painter, arms);
}

void paintName(QPainter& painter, QPointF at, const QString& name) {
  QRectF plate(QPointF(), painter.fontMetrics().size(0, name) + QSize(12, 4));
  plate.moveCenter(at - QPointF(0, 30));
  plate.moveLeft(std::max(0.0, std::min(plate.left(), painter.window().width() - plate.width())));
  painter.setPen(Qt::NoPen);
  painter.setBrush(toQColor(kInkColour));
  painter.drawRoundedRect(plate, 4, 4);
  painter.setPen(toQColor(kMiddleColour));
  painter.drawText(plate, Qt::AlignCenter, name);
}

}  // namespace

ViewPane::ViewPane(ViewState* state, QWidget* parent) : QWidget(parent), state_(state) {
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(110, 220);
  connect(state, &ViewState::sceneChanged, this, &ViewPane::invalidate);
  connect(state, &ViewState::pointerChanged, this, qOverload<>(&QWidget::update));
  connect(state, &ViewState::sampleChanged, this, &ViewPane::cancelGesture);
}

Frame ViewPane::frame() const { return pictureFrame(frameOf(size(), devicePixelRatio())); }

Eigen::Vector2d ViewPane::toPixel(QPointF position) const {
  const qreal scale = devicePixelRatio();
  return {position.x() * scale - 0.5, position.y() * scale - 0.5 - titleHeight(scale)};
}

QPointF ViewPane::toPosition(const Eigen::Vector3d& point) const {
  const qreal scale = devicePixelRatio();
  const Eigen::Vector2d pixel = view().project(point);
  return QPointF(pixel.x() + 0.5, pixel.y() + 0.5 + titleHeight(scale)) / scale;
}

std::optional<QPointF> ViewPane::jointPosition(int joint) const {
  if (!showsScene() || !state_->scene()->figure) return std::nullopt;
  return toPosition(state_->scene()->figure->body.joints.col(joint));
}

std::optional<QPointF> ViewPane::markPosition(int mark) const {
  if (!showsScene() || !showsMarks()) return std::nullopt;
  return state_->scene()->markPoint(mark).transform([this](const Eigen::Vector3d& point) { return toPosition(point); });
}

bool ViewPane::canUse(Tool tool) const {
  return showsScene() && state_->tool() == tool && !state_->controller().isReadOnly();
}

std::optional<int> ViewPane::hoveredJoint() const {
  // Marks and the brush have no use in the 3D view, so its joints stay within reach whatever the tool.
  if (!pointer_ || !showsScene() || (showsMarks() && state_->tool() != Tool::Joints)) return std::nullopt;
  return jointAt(*state_->scene(), view(), *pointer_);
}

std::optional<int> ViewPane::hoveredMark() const {
  if (!pointer_ || !showsScene() || !showsMarks() || state_->tool() != Tool::Marks) return std::nullopt;
  return markAt(*state_->scene(), view(), *pointer_);
}

bool ViewPane::removeHovered() {
  if (gesture_ || state_->controller().isReadOnly()) return false;
  if (const std::optional<int> mark = hoveredMark()) {
    state_->removeMark(*mark);
    return true;
  }
  const std::optional<int> joint = hoveredJoint();
  if (!joint || !std::ranges::contains(state_->scene()->corrections.pins, *joint, &Pin::joint)) return false;
  state_->controller().apply(edit::Unpin{joint});
  return true;
}

ViewPane::Gesture ViewPane::pan(const Eigen::Vector2d& pixel) {
  return {[this, start = viewport(), startView = view(), pixel](const Eigen::Vector2d& to) {
    Viewport moved = start;
    moved.centre += startView.unproject(pixel, start.centre) - startView.unproject(to, start.centre);
    setViewport(moved);
  }};
}

ViewPane::Gesture ViewPane::dragJoint(int joint, const Eigen::Vector2d& pixel) {
  ReviewController* controller = &state_->controller();
  controller->selectJoint(joint);
  if (controller->isReadOnly()) return {[](const Eigen::Vector2d&) {}};
  const Eigen::Vector3d start = state_->scene()->figure->body.joints.col(joint);
  // The joint keeps its distance from the pointer, so that it does not jump when grabbed off centre.
  const Eigen::Vector2d offset = view().project(start) - pixel;
  return {.move =
              [this, controller, joint, start, offset](const Eigen::Vector2d& to) {
                const Eigen::Vector3d target = view().unproject(to + offset, start);
                state_->setHovered(target);
                controller->dragJoint({joint, target, view().lineOfSight(target)});
              },
          .finish =
              [this, controller] {
                if (!isClick()) controller->finishDrag();
              },
          .cancel = [controller] { controller->cancelPreview(); }};
}

void ViewPane::cancelGesture() {
  if (const std::optional<Gesture> gesture = std::exchange(gesture_, std::nullopt)) gesture->cancel();
}

void ViewPane::invalidate() {
  stale_ = true;
  update();
}

void ViewPane::showPanel(Canvas panel) {
  panel_ = std::move(panel);
  update();
}

bool ViewPane::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::Resize:
    case QEvent::PaletteChange:
    case QEvent::DevicePixelRatioChange:
      invalidate();
      break;
    case QEvent::Leave:
      pointer_.reset();
      state_->setHovered(std::nullopt);
      break;
    case QEvent::WindowDeactivate:
      cancelGesture();
      break;
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
      if (!gesture_ || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape) break;
      if (event->type() == QEvent::KeyPress) cancelGesture();
      event->accept();
      return true;
    default:
      break;
  }
  return QWidget::event(event);
}

void ViewPane::paintEvent(QPaintEvent* /*event*/) {
  if (stale_) stale_ = state_->scene() && !redraw(panel_);
  QPainter painter(this);
  painter.fillRect(rect(), toQColor(themeOf(palette()).background));
  if (!state_->scene()) return;
  paintCanvas(painter, panel_);
  if (showsScene()) paintPointer(painter);
}

void ViewPane::paintPointer(QPainter& painter) const {
  const qreal scale = devicePixelRatio();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setClipRect(QRectF(0, titleHeight(scale) / scale, width(), frame().height / scale));
  if (const std::optional<int> selected = state_->controller().selectedJoint()) {
    if (const std::optional<QPointF> at = jointPosition(*selected)) paintRing(painter, *at, 6.5);
  }
  if (!pointer_ && state_->hovered()) paintCrosshair(painter, toPosition(*state_->hovered()));
  if (const std::optional<double> radius = brushRadius(); radius && pointer_) {
    paintRing(painter, toPosition(view().unproject(*pointer_, viewport().centre)), *radius / scale);
  }
  if (gesture_) return;
  if (const std::optional<int> joint = hoveredJoint()) {
    paintRing(painter, *jointPosition(*joint), 9);
    // Just after a drag, the name would cover the limb that was refitted.
    if (joint != state_->controller().selectedJoint()) paintName(painter, *jointPosition(*joint), jointName(*joint));
  }
  const std::optional<int> mark = hoveredMark();
  if (mark) paintRing(painter, *markPosition(*mark), 10);
  if (pointer_ && showsMarks() && canUse(Tool::Marks) && state_->nextMark()) {
    paintName(painter, toPosition(view().unproject(*pointer_, viewport().centre)),
              tr("Add: %1").arg(markName(*state_->nextMark())));
  } else if (mark) {
    paintName(painter, *markPosition(*mark), markName(*mark));
  }
}

void ViewPane::mousePressEvent(QMouseEvent* event) {
  if (gesture_ || !showsScene()) return;
  pointer_ = toPixel(event->position());
  button_ = event->button();
  restingAt_ = event->position();
  if (button_ != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
    gesture_ = pan(*pointer_);
  } else if (const std::optional<int> joint = hoveredJoint()) {
    gesture_ = dragJoint(*joint, *pointer_);
  } else {
    gesture_ = press(*pointer_);
  }
}

void ViewPane::mouseMoveEvent(QMouseEvent* event) {
  constexpr qreal kTremor = 3;
  // A menu or a dialog may have taken the release.
  if (!event->buttons().testFlag(button_)) cancelGesture();
  if (!showsScene()) return;
  pointer_ = toPixel(event->position());
  if (!gesture_) {
    state_->setHovered(placeAt(*pointer_));
    const bool overHandle = hoveredJoint() || hoveredMark();
    const bool places = brushRadius() || (showsMarks() && canUse(Tool::Marks) && state_->nextMark());
    setCursor(overHandle ? Qt::PointingHandCursor : places ? Qt::CrossCursor : Qt::ArrowCursor);
    return;
  }
  if (restingAt_ && (event->position() - *restingAt_).manhattanLength() < kTremor) return;
  restingAt_.reset();
  gesture_->move(*pointer_);
}

void ViewPane::mouseReleaseEvent(QMouseEvent* event) {
  if (!gesture_ || event->button() != button_) return;
  std::exchange(gesture_, std::nullopt)->finish();
  if (button_ == Qt::RightButton && isClick()) removeHovered();
  update();
}

void ViewPane::wheelEvent(QWheelEvent* event) {
  if (gesture_ || !showsScene()) return;
  Viewport zoomed = viewport();
  zoomed.zoom(zoomFactorOf(*event), view().unproject(toPixel(event->position()), zoomed.centre));
  setViewport(zoomed);
}

}  // namespace repose
