#pragma once

#include <memory>

#include "viz/caption.h"

namespace repose {

/// The body, its depth points and the bed, turned about the middle of a lying body.
[[nodiscard]] Viewport wholeScene(const Scene& scene);

/// Draws the 3D view off screen, with or without a display. Make it, use it and destroy it on one thread.
class SceneRenderer {
 public:
  /// Throws Error if there is no usable OpenGL.
  SceneRenderer();
  ~SceneRenderer();

  /// `view` is a parallelView().
  [[nodiscard]] Canvas panel(const Scene& scene, const View& view, const Layers& layers, const Theme& theme,
                             const std::string& title, const Wording& wording = {});

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
