#include "widgets/views/scene_pane.h"

#include "viz/picking.h"
#include "widgets/display_names.h"
#include "widgets/review_controller.h"
#include "widgets/views/painting.h"

namespace repose {

ScenePane::ScenePane(ViewState* state, QWidget* parent) : ViewPane(state, parent) {
  connect(&renderer_, &BackgroundRenderer::rendered, this, [this](const Canvas& panel) {
    unpainted_ = true;
    showPanel(panel);
  });
  connect(state, &ViewState::sampleChanged, this, &ScenePane::showSample);
  showSample();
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

bool ScenePane::isUpToDate() const { return ViewPane::isUpToDate() && !renderer_.isBusy() && !unpainted_; }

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

QString ScenePane::finding() const {
  const std::optional<Failure>& failure = state().controller().record().failure;
  return failure ? displayName(failure->cause) : QString();
}

bool ScenePane::redraw(Canvas& /*panel*/) {
  return renderer_.start([scene = *state().scene(), seen = view(), layers = state().layers(),
                          theme = themeOf(palette()), name = title().toStdString(),
                          note = finding().toStdString()](SceneRenderer& renderer) {
    Canvas panel = renderer.panel(scene, seen, layers, theme, name, translatedWording());
    if (!note.empty()) {
      const Eigen::Vector2d middle(panel.width() / 2.0, panel.height() / 2.0);
      const Eigen::Vector2d half(0.38 * panel.width(), 0);
      panel.stroke({{{middle - half, middle + half}}}, 30, theme.background);
      panel.write({note, middle, Align::Centre, theme.text, true});
    }
    return panel;
  });
}

void ScenePane::paintEvent(QPaintEvent* event) {
  ViewPane::paintEvent(event);
  unpainted_ = false;
  if (renderer_.isUnusable()) BackgroundRenderer::paintExcuse(*this);
}

}  // namespace repose
