#pragma once

#include "viz/caption.h"

namespace repose {

enum class ImageKind { Colour, Infrared, Depth, Mat };

[[nodiscard]] bool hasImage(const Sample& sample, ImageKind kind);

/// Every image is straightened into the world's frame, so that one viewport shows the same place in each.
[[nodiscard]] View imageView(ImageKind kind, const Viewport& viewport, const Frame& frame);

/// A recorded image with the fit drawn on it, captioned. `view` is its imageView().
[[nodiscard]] Canvas imagePanel(const Scene& scene, ImageKind kind, const View& view, const Layers& layers,
                                const Theme& theme, const Wording& wording = {});

/// The shaded body over the depth image, or over whichever image there is. Needs no OpenGL.
[[nodiscard]] Canvas thumbnail(const Scene& scene, const Frame& frame, const Theme& theme);

}  // namespace repose
