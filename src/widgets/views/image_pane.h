#pragma once

#include "viz/image_picture.h"
#include "widgets/views/view_pane.h"

namespace repose {

/// One recorded image with the fit on it, where marks are placed and depth is painted out.
class ImagePane : public ViewPane {
 public:
  ImagePane(ViewState* state, ImageKind kind, QWidget* parent);

  void setKind(ImageKind kind);

 protected:
  [[nodiscard]] View view() const override;
  [[nodiscard]] Viewport viewport() const override { return state().viewport(); }
  void setViewport(const Viewport& viewport) override { state().setViewport(viewport); }
  [[nodiscard]] bool showsScene() const override;
  [[nodiscard]] bool showsMarks() const override { return true; }
  [[nodiscard]] std::optional<Eigen::Vector3d> placeAt(const Eigen::Vector2d& pixel) const override;
  [[nodiscard]] Gesture press(const Eigen::Vector2d& pixel) override;
  bool redraw(Canvas& panel) override;
  [[nodiscard]] std::optional<double> brushRadius() const override;

 private:
  [[nodiscard]] ImageKind shownKind() const;
  [[nodiscard]] Eigen::Vector2d toDepthPixel(const Eigen::Vector2d& pixel) const;
  [[nodiscard]] Gesture editing(std::function<void(const Eigen::Vector2d&)> move);
  [[nodiscard]] Gesture pressMark(const Eigen::Vector2d& pixel);
  void placeMark(int mark, const Eigen::Vector2d& pixel);

  ImageKind kind_;
  ImageRenderer renderer_;
};

}  // namespace repose
