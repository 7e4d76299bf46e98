#include "widgets/generate/recording_pane.h"

#include <QPainter>

#include "widgets/views/painting.h"

namespace repose {

RecordingPane::RecordingPane(ImageKind kind, const QString& name) : kind_(kind) {
  setAccessibleName(name);
  setMinimumSize(110, 200);
}

void RecordingPane::setScene(const Scene& scene) {
  scene_ = scene;
  update();
}

void RecordingPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Theme& theme = themeOf(palette());
  painter.fillRect(rect(), toQColor(theme.background));
  if (!scene_.sample) return;
  const View view = imageView(kind_, wholeBed(scene_), pictureFrame(frameOf(size(), devicePixelRatio())));
  const Layers layers{.skeleton = false, .outline = scene_.figure != nullptr};
  paintCanvas(painter, renderer_.panel(scene_, kind_, view, layers, theme, translatedWording()));
}

}  // namespace repose
