#pragma once

#include <memory>

#include "simulation/painted_mesh.h"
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
  /// Surfaces in their own colours, seen from both sides, with no caption.
  [[nodiscard]] Canvas picture(std::span<const PaintedMesh* const> surfaces, const View& view, const Theme& theme);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace repose
