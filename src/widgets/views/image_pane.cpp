#include "widgets/views/image_pane.h"

#include "viz/picking.h"
#include "widgets/views/painting.h"

namespace repose {

ImagePane::ImagePane(ViewState* state, ImageKind kind, QWidget* parent) : ViewPane(state, parent), kind_(kind) {
  connect(state, &ViewState::viewportChanged, this, &ImagePane::invalidate);
}

void ImagePane::setKind(ImageKind kind) {
  kind_ = kind;
  invalidate();
}

ImageKind ImagePane::shownKind() const {
  // Some recordings were made in the dark.
  const Scene* scene = state().scene();
  const bool onlyInfrared =
      scene && !hasImage(*scene->sample, ImageKind::Colour) && hasImage(*scene->sample, ImageKind::Infrared);
  return kind_ == ImageKind::Colour && onlyInfrared ? ImageKind::Infrared : kind_;
}

View ImagePane::view() const { return imageView(kind_, viewport(), frame()); }

bool ImagePane::showsScene() const { return state().scene() && hasImage(*state().scene()->sample, shownKind()); }

std::optional<Eigen::Vector3d> ImagePane::placeAt(const Eigen::Vector2d& pixel) const {
  const Scene& scene = *state().scene();
  const auto surface = kind_ == ImageKind::Mat ? std::nullopt : surfaceAt(scene, view(), pixel);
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

ViewPane::Gesture ImagePane::dragMark(int mark, const Eigen::Vector2d& offset) {
  return editing([this, mark, offset](const Eigen::Vector2d& to) {
    const Eigen::Vector3d point = view().unproject(to + offset, {0, 0, state().scene()->markZ(mark)});
    state().moveMark(mark, point.hnormalized());
  });
}

ViewPane::Gesture ImagePane::press(const Eigen::Vector2d& pixel, Qt::KeyboardModifiers modifiers) {
  std::optional<Gesture> gesture;
  if (brushRadius()) {
    gesture = editing([this](const Eigen::Vector2d& to) {
      state().eraseTo(toDepthPixel(to));
      state().setHovered(placeAt(to));
    });
  } else if (canUse(Tool::Marks)) {
    const Scene& scene = *state().scene();
    const std::optional<int> next = state().nextMark();
    // On their side, a person's two knees are in one place: Shift adds the second on top of the first.
    const std::optional<int> hit = markAt(scene, view(), pixel);
    if (hit && !(next && modifiers.testFlag(Qt::ShiftModifier))) {
      return dragMark(*hit, view().project(*scene.markPoint(*hit)) - pixel);
    }
    if (next) gesture = dragMark(*next, Eigen::Vector2d::Zero());
  }
  if (!gesture) return pan(pixel);
  gesture->move(pixel);
  return *gesture;
}

bool ImagePane::redraw(Canvas& panel) {
  panel = imagePanel(*state().scene(), shownKind(), view(), state().layers(), themeOf(palette()), translatedWording());
  return true;
}

}  // namespace repose
