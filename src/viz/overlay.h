#pragma once

#include "viz/canvas.h"
#include "viz/view.h"

namespace repose {

// Line drawings of a fit, the same over the 3D view, the images and the thumbnails.

/// The edges of the body in each side's colour, where the viewer can see them.
void drawOutline(Canvas& canvas, const View& view, const Figure& figure, double width);
/// A fine dark line around a shaded body.
void drawEdges(Canvas& canvas, const View& view, const Figure& figure);
/// A glow around the limb in doubt, even where it is hidden.
void drawDoubt(Canvas& canvas, const View& view, const Scene& scene, double width);
void drawGhost(Canvas& canvas, const View& view, const Scene& scene);
/// Bones, handles and pins.
void drawSkeleton(Canvas& canvas, const View& view, const Scene& scene);
/// Each tied to its joint: a cross, or a hollow diamond if it is marked occluded.
void drawMarks(Canvas& canvas, const View& view, const Scene& scene, bool large);

}  // namespace repose
