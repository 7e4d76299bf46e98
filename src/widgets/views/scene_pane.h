#pragma once

#include "widgets/views/background_renderer.h"
#include "widgets/views/view_pane.h"

namespace repose {

/// The 3D view. It skips to the latest state when its rendering falls behind.
class ScenePane : public ViewPane {
  Q_OBJECT

 public:
  ScenePane(ViewState* state, QWidget* parent);

  [[nodiscard]] const Orbit& orbit() const { return orbit_; }
  void setOrbit(const Orbit& orbit);
  void resetZoom();
  [[nodiscard]] bool isUpToDate() const override;

 protected:
  [[nodiscard]] View view() const override;
  [[nodiscard]] Viewport viewport() const override { return viewport_; }
  void setViewport(const Viewport& viewport) override;
  [[nodiscard]] bool showsScene() const override { return state().scene() && !renderer_.isUnusable(); }
  [[nodiscard]] bool showsMarks() const override { return false; }
  [[nodiscard]] std::optional<Eigen::Vector3d> placeAt(const Eigen::Vector2d& pixel) const override;
  [[nodiscard]] Gesture press(const Eigen::Vector2d& pixel) override;
  bool redraw(Canvas& panel) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] QString title() const;
  /// Why there is no body, where that is a finding and not work still to be done.
  [[nodiscard]] QString finding() const;
  void showSample();

  Viewport viewport_;
  std::optional<PoseId> framedPose_;
  Orbit orbit_;
  bool unpainted_ = false;
  BackgroundRenderer renderer_;
};

}  // namespace repose
