#include "widgets/views/scene_pane.h"

#include <QPainter>

#include "viz/picking.h"
#include "widgets/display_names.h"
#include "widgets/views/painting.h"

namespace repose {

ScenePane::ScenePane(ViewState* state, QWidget* parent) : ViewPane(state, parent) {
  thread_.setMaxThreadCount(1);
  thread_.setExpiryTimeout(-1);
  thread_.start([this] {
    try {
      renderer_.emplace();
    } catch (const std::exception&) {
      reportUnusable();
    }
  });
  connect(state, &ViewState::sampleChanged, this, &ScenePane::showSample);
  showSample();
}

ScenePane::~ScenePane() {
  thread_.start([this] { renderer_.reset(); });
  thread_.waitForDone();
}

void ScenePane::reportUnusable() {
  QMetaObject::invokeMethod(this, [this] {
    unusable_ = true;
    showPanel({});
  });
}

void ScenePane::showSample() {
  const Scene* scene = state().scene();
  if (scene && std::exchange(framedPose_, scene->sample->id.pose) != scene->sample->id.pose) resetZoom();
}

void ScenePane::setOrbit(const Orbit& orbit) {
  orbit_ = orbit;
  invalidate();
}

void ScenePane::resetZoom() {
  if (state().scene()) setViewport(wholeScene(*state().scene()));
}

void ScenePane::setViewport(const Viewport& viewport) {
  viewport_ = viewport;
  invalidate();
}

bool ScenePane::isUpToDate() const { return unusable_ || (ViewPane::isUpToDate() && !rendering_ && !unpainted_); }

View ScenePane::view() const { return parallelView(viewport_, frame(), orbit_); }

std::optional<Eigen::Vector3d> ScenePane::placeAt(const Eigen::Vector2d& pixel) const {
  const Scene& scene = *state().scene();
  return skinAt(scene, view(), pixel).or_else([&] { return bedAt(scene, view(), pixel); });
}

ViewPane::Gesture ScenePane::press(const Eigen::Vector2d& pixel) {
  static constexpr double kRadiansPerPoint = 0.008;
  static constexpr double kRightAngle = std::numbers::pi / 2;
  return {[this, start = orbit_, pixel](const Eigen::Vector2d& to) {
    const Eigen::Vector2d turn = (to - pixel) * kRadiansPerPoint / devicePixelRatio();
    setOrbit({start.roll + turn.x(), std::clamp(start.tilt + turn.y(), -kRightAngle, kRightAngle)});
  }};
}

QString ScenePane::title() const {
  QString camera = tr("3D");
  if (orbit_ == kTopOrbit) camera = tr("Top");
  if (Orbit{std::abs(orbit_.roll), orbit_.tilt} == kSideOrbit) camera = tr("Side");
  if (orbit_ == kUndersideOrbit) camera = tr("Underside");
  const std::optional<Limb> doubt = state().scene()->doubtfulLimb;
  return doubt ? tr("%1 · %2 in doubt").arg(camera, displayName(*doubt)) : camera;
}

bool ScenePane::redraw(Canvas& /*panel*/) {
  if (unusable_) return true;
  if (std::exchange(rendering_, true)) return false;
  thread_.start([this, scene = *state().scene(), seen = view(), layers = state().layers(), theme = themeOf(palette()),
                 name = title().toStdString()] {
    if (!renderer_) return;
    Canvas panel = renderer_->panel(scene, seen, layers, theme, name, translatedWording());
    QMetaObject::invokeMethod(this, [this, rendered = std::move(panel)]() mutable {
      rendering_ = false;
      unpainted_ = true;
      showPanel(std::move(rendered));
    });
  });
  return true;
}

void ScenePane::paintEvent(QPaintEvent* event) {
  ViewPane::paintEvent(event);
  unpainted_ = false;
  if (!unusable_) return;
  QPainter painter(this);
  painter.setPen(toQColor(themeOf(palette()).text));
  painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                   tr("The 3D view needs OpenGL 3.2 through EGL, and no driver here offers it.\n\n"
                      "The images and all their tools still work."));
}

}  // namespace repose
