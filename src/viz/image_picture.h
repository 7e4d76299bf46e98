#pragma once

#include "viz/caption.h"

namespace repose {

/// Every image is straightened into the world's frame, so that one viewport shows the same place in each.
[[nodiscard]] View imageView(ImageKind kind, const Viewport& viewport, const Frame& frame);

/// Draws recorded images with the fit on them. It keeps the last image, which stays the same while a joint is dragged.
class ImageRenderer {
 public:
  /// `view` is the kind's imageView().
  [[nodiscard]] Canvas panel(const Scene& scene, ImageKind kind, const View& view, const Layers& layers,
                             const Theme& theme, const Wording& wording = {});

 private:
  struct Inputs {
    std::shared_ptr<const Sample> sample;
    std::shared_ptr<const MatFrame> simulatedMat;
    std::shared_ptr<const MatFrame> inferredMat;
    std::optional<double> massKg;
    std::vector<ErasedDisc> erased;
    ImageKind kind = ImageKind::Colour;
    Frame frame;
    Eigen::Matrix3d projection = Eigen::Matrix3d::Zero();
    Theme theme;

    bool operator==(const Inputs&) const = default;
  };

  Inputs inputs_;
  Canvas recorded_;
};

/// The shaded body over the depth image, or over whichever image there is. Needs no OpenGL.
[[nodiscard]] Canvas thumbnail(const Scene& scene, const Frame& frame, const Theme& theme);

}  // namespace repose
