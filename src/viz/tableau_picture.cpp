#include "viz/tableau_picture.h"

#include "viz/resampling.h"

namespace repose {
namespace {

/// It depends on the bed's outline alone, so the picture stands still while the body and the covers move.
Viewport aroundBed(const PaintedMesh& bedding, const Orbit& orbit) {
  constexpr double kOverhangM = 0.22;  // A cover's corners spread on the floor.
  constexpr double kHighestM = 0.4;
  Eigen::AlignedBox3d box(bedding.vertices.rowwise().minCoeff().cast<double>(),
                          bedding.vertices.rowwise().maxCoeff().cast<double>());
  box.min().z() = std::min(box.min().z(), -kHighestM);
  const Eigen::Vector3d sizeM = box.sizes() + 2 * Eigen::Vector3d(kOverhangM, kOverhangM, 0);
  const Eigen::Matrix3d turn = parallelView({}, {}, orbit).viewFromWorld.linear();
  return {box.center(), (turn.cwiseAbs() * sizeM).head<2>()};
}

}  // namespace

Canvas tableauPicture(SceneRenderer& renderer, const Tableau& tableau, const Frame& frame, const Orbit& orbit,
                      double zoom, const Theme& theme) {
  Viewport viewport = aroundBed(tableau.bedding, orbit);
  viewport.sizeM /= zoom;
  const std::array surfaces = {&tableau.bedding, &tableau.person, &tableau.sheet, &tableau.blanket};
  const View view = parallelView(viewport, frame, orbit);
  // Where pixels are large enough to show as steps, four are drawn for each.
  constexpr double kFineScale = 1.5;
  if (frame.scale >= kFineScale) return renderer.picture(surfaces, view, theme);
  const View fine = parallelView(viewport, {2 * frame.width, 2 * frame.height, 2 * frame.scale}, orbit);
  return resampled(renderer.picture(surfaces, fine, theme).image(), fine.projection, view, theme.background);
}

}  // namespace repose
