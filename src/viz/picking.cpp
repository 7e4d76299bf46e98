#include "viz/picking.h"

#include <cmath>

#include "body/rasterizer.h"

namespace repose {
namespace {

std::optional<int> nearest(int count, const auto& pointOf, const View& view, const Eigen::Vector2d& pixel) {
  constexpr double kReachPoints = 11;
  std::optional<int> found;
  double least = kReachPoints * view.frame.scale;
  for (int index = 0; index < count; ++index) {
    const std::optional<Eigen::Vector3d> point = pointOf(index);
    if (!point) continue;
    if (const double distance = (view.project(*point) - pixel).norm(); distance < least) {
      least = distance;
      found = index;
    }
  }
  return found;
}

}  // namespace

bool isHandle(int jointIndex) {
  return jointIndex != joint::Spine1 && jointIndex != joint::Spine2 && jointIndex != joint::LeftCollar &&
         jointIndex != joint::RightCollar;
}

std::optional<int> jointAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel) {
  if (!scene.figure) return std::nullopt;
  const auto handle = [&](int j) -> std::optional<Eigen::Vector3d> {
    if (!isHandle(j) && !std::ranges::contains(scene.corrections.pins, j, &Pin::joint)) return std::nullopt;
    return scene.figure->body.joints.col(j);
  };
  return nearest(kJointCount, handle, view, pixel);
}

std::optional<int> markAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel) {
  return nearest(kMarkCount, [&](int mark) { return scene.markPoint(mark); }, view, pixel);
}

std::optional<Eigen::Vector3d> skinAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel) {
  if (!scene.figure) return std::nullopt;
  const Projection onePixel = view.onlyAt(pixel).projection;
  const float z = rasterize(view.inView(scene.figure->body.vertices), scene.figure->model->faces, onePixel, 1, 1).z(0);
  if (std::isnan(z)) return std::nullopt;
  return view.viewFromWorld.inverse() * view.projection.unproject(pixel, z);
}

std::optional<Eigen::Vector3d> bedAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel) {
  constexpr double kLeastSteepness = 0.1;
  const double bedZ = scene.sample->nominalBedZ;
  const Eigen::Vector3d onLine = view.unproject(pixel, {0, 0, bedZ});
  const Eigen::Vector3d sight = view.lineOfSight(onLine);
  if (std::abs(sight.z()) < kLeastSteepness) return std::nullopt;
  return onLine + sight * (bedZ - onLine.z()) / sight.z();
}

std::optional<Eigen::Vector3d> surfaceAt(const Scene& scene, const View& view, const Eigen::Vector2d& pixel) {
  const auto& depth = scene.sample->depth;
  if (!depth) return std::nullopt;
  const Eigen::Vector3d ray = view.projection.unproject(pixel, 1);
  const Eigen::Array2d cell = depth->projection.project(ray).array().round();
  if (!(cell >= 0 && cell < Eigen::Array2d(depth->zM.cols(), depth->zM.rows())).all()) return std::nullopt;
  const float z = depth->zM(static_cast<int>(cell.y()), static_cast<int>(cell.x()));
  if (z <= 0) return std::nullopt;
  return ray * z;
}

}  // namespace repose
