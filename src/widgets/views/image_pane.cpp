#include "widgets/views/image_pane.h"

#include "viz/picking.h"
#include "widgets/views/painting.h"

namespace repose {

ImagePane::ImagePane(ViewState* state, ImageKind kind, QWidget* parent) : ViewPane(state, parent), kind_(kind) {
  connect(state, &ViewState::viewportChanged, this, &ImagePane::invalidate);
}

void ImagePane::setKind(ImageKind kind) {
  if (std::exchange(kind_, kind) != kind) invalidate();
}

ImageKind ImagePane::shownKind() const {
  // Some recordings were made in the dark.
  const Scene* scene = state().scene();
  const bool onlyInfrared = scene && !hasImage(*scene, ImageKind::Colour) && hasImage(*scene, ImageKind::Infrared);
  return kind_ == ImageKind::Colour && onlyInfrared ? ImageKind::Infrared : kind_;
}

View ImagePane::view() const { return imageView(kind_, viewport(), frame()); }

bool ImagePane::showsScene() const { return state().scene() && hasImage(*state().scene(), shownKind()); }

std::optional<Eigen::Vector3d> ImagePane::placeAt(const Eigen::Vector2d& pixel) const {
  const Scene& scene = *state().scene();
  const auto surface = isMat(kind_) ? std::nullopt : surfaceAt(scene, view(), pixel);
  return surface ? surface : bedAt(scene, view(), pixel);
}

Eigen::Vector2d ImagePane::toDepthPixel(const Eigen::Vector2d& pixel) const {
  return state().scene()->sample->depth->projection.project(view().unproject(pixel, viewport().centre));
}

std::optional<double> ImagePane::brushRadius() const {
  if (kind_ != ImageKind::Depth || !canUse(Tool::Erase)) return std::nullopt;
  const Eigen::Vector2d middle = view().project(viewport().centre);
  return state().brushRadius() / (toDepthPixel(middle + Eigen::Vector2d::UnitX()) - toDepthPixel(middle)).norm();
}

ViewPane::Gesture ImagePane::editing(std::function<void(const Eigen::Vector2d&)> move) {
  return {std::move(move), [this] { state().finishGesture(); }, [this] { state().cancelGesture(); }};
}

void ImagePane::placeMark(int mark, const Eigen::Vector2d& pixel) {
  state().moveMark(mark, view().unproject(pixel, {0, 0, state().scene()->markZ(mark)}).hnormalized());
}

ViewPane::Gesture ImagePane::pressMark(const Eigen::Vector2d& pixel) {
  const Scene& scene = *state().scene();
  const std::optional<int> next = state().nextMark();
  const std::optional<int> hit = markAt(scene, view(), pixel);
  if (!hit && !next) return pan(pixel);
  if (!hit) {
    placeMark(*next, pixel);
    return editing([this, mark = *next](const Eigen::Vector2d& to) { placeMark(mark, to); });
  }
  const Eigen::Vector2d offset = view().project(*scene.markPoint(*hit)) - pixel;
  Gesture gesture = editing([this, mark = *hit, offset](const Eigen::Vector2d& to) { placeMark(mark, to + offset); });
  // On their side, a person's two knees are in one place. So a mark is moved by a drag, and a click still adds one.
  gesture.finish = [this, next, pixel] {
    if (next && isClick()) placeMark(*next, pixel);
    state().finishGesture();
  };
  return gesture;
}

ViewPane::Gesture ImagePane::press(const Eigen::Vector2d& pixel) {
  if (canUse(Tool::Marks)) return pressMark(pixel);
  if (!brushRadius()) return pan(pixel);
  state().eraseTo(toDepthPixel(pixel));
  return editing([this](const Eigen::Vector2d& to) {
    state().eraseTo(toDepthPixel(to));
    state().setHovered(placeAt(to));
  });
}

bool ImagePane::redraw(Canvas& panel) {
  panel =
      renderer_.panel(*state().scene(), shownKind(), view(), state().layers(), themeOf(palette()), translatedWording());
  return true;
}

}  // namespace repose
