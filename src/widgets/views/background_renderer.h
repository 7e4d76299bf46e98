#pragma once

#include <QObject>
#include <functional>
#include <future>
#include <memory>

#include "viz/scene_renderer.h"

namespace repose {

/// Draws one widget's 3D pictures off the GUI thread, so that the window never waits for OpenGL. All of them share one
/// thread and one SceneRenderer, since VTK is not safe on several.
class BackgroundRenderer : public QObject {
  Q_OBJECT

 public:
  BackgroundRenderer();
  ~BackgroundRenderer() override;

  /// Ends in rendered(). Returns false, and does nothing, while the last picture is still being drawn.
  bool start(std::function<Canvas(SceneRenderer&)> draw);
  [[nodiscard]] bool isBusy() const { return busy_; }
  /// Whether a picture has failed for want of OpenGL.
  [[nodiscard]] bool isUnusable() const { return unusable_; }
  /// Says so in the middle of a widget that is being painted.
  static void paintExcuse(QWidget& widget);

 signals:
  /// Empty if it is unusable.
  void rendered(const repose::Canvas& picture);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  std::future<void> drawn_;
  bool busy_ = false;
  bool unusable_ = false;
};

}  // namespace repose
