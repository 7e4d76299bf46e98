#include "viz/tableau_picture.h"

namespace repose {
namespace {

/// It depends on the bed's outline alone, so the picture stands still while the body and the covers move.
Viewport aroundBed(const PaintedMesh& bedding, const Orbit& orbit) {
  constexpr double kMarginM = 0.08;
  constexpr double kAboveM = 0.7;
  constexpr double kBelowM = 0.3;
  Eigen::Vector3d half(kMarginM, kMarginM, (kAboveM + kBelowM) / 2);
  half.head<2>() += bedding.vertices.topRows<2>().cwiseAbs().rowwise().maxCoeff().cast<double>();
  const Eigen::Matrix3d turn = parallelView({}, {}, orbit).viewFromWorld.linear();
  return {{0, 0, half.z() - kAboveM}, 2 * (turn.cwiseAbs() * half).head<2>()};
}

}  // namespace

Canvas tableauPicture(SceneRenderer& renderer, const Tableau& tableau, const Frame& frame, const Orbit& orbit,
                      double zoom, const Theme& theme) {
  Viewport viewport = aroundBed(tableau.bedding, orbit);
  viewport.sizeM /= zoom;
  const std::array surfaces = {&tableau.bedding, &tableau.person, &tableau.sheet, &tableau.blanket};
  return renderer.picture(surfaces, parallelView(viewport, frame, orbit), theme);
}

}  // namespace repose
