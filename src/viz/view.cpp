#include "viz/view.h"

#include "fitting/depth_cloud.h"

namespace repose {
namespace {

/// Magnifies, and puts `middle` at the centre of the frame.
Eigen::Matrix3d framing(const Frame& frame, double magnification, const Eigen::Vector2d& middle) {
  const Eigen::Vector2d centre(frame.width - 1, frame.height - 1);
  return (Eigen::Translation2d(centre / 2) * Eigen::Scaling(magnification) * Eigen::Translation2d(-middle)).matrix();
}

View reframed(const View& view, const Frame& frame, const Eigen::Affine2d& newFromOld) {
  const Eigen::Matrix3d matrix = newFromOld.matrix() * view.projection.matrix();
  return {frame, view.viewFromWorld,
          view.projection.isPerspective() ? Projection::perspective(matrix) : Projection::orthographic(matrix)};
}

}  // namespace

Eigen::Vector2d View::project(const Eigen::Vector3d& point) const { return projection.project(viewFromWorld * point); }

Eigen::Vector3d View::unproject(const Eigen::Vector2d& pixel, const Eigen::Vector3d& levelWith) const {
  return viewFromWorld.inverse() * projection.unproject(pixel, (viewFromWorld * levelWith).z());
}

Eigen::Vector3d View::lineOfSight(const Eigen::Vector3d& point) const {
  return viewFromWorld.linear().transpose() * projection.lineOfSight(viewFromWorld * point);
}

Eigen::Matrix3Xf View::inView(const Eigen::Matrix3Xf& points) const {
  const Eigen::Isometry3f transform = viewFromWorld.cast<float>();
  return transform.linear().lazyProduct(points).colwise() + transform.translation();
}

View View::shrunk(double factor) const {
  const Frame smaller{static_cast<int>(frame.width / factor) + 1, static_cast<int>(frame.height / factor) + 1,
                      frame.scale / factor};
  return reframed(*this, smaller, Eigen::Affine2d(Eigen::Scaling(1 / factor)));
}

View View::onlyAt(const Eigen::Vector2d& pixel) const {
  return reframed(*this, {1, 1, frame.scale}, Eigen::Affine2d(Eigen::Translation2d(-pixel)));
}

Eigen::AlignedBox2d bedArea(const Sample& sample) {
  Eigen::AlignedBox2d area;
  if (sample.mat) {
    const Eigen::AlignedBox2d cells(Eigen::Vector2d::Zero(),
                                    Eigen::Vector2d(sample.mat->values.cols(), sample.mat->values.rows()));
    for (int corner = 0; corner < 4; ++corner) {
      const Eigen::Vector2d pixel = cells.corner(static_cast<Eigen::AlignedBox2d::CornerType>(corner)).array() - 0.5;
      area.extend(sample.mat->projection.unproject(pixel, 0).head<2>());
    }
    if (area.sizes().allFinite() && area.volume() > 0) return area;
    area.setEmpty();
  }
  for (const auto& mark : sample.keypoints) {
    if (mark) area.extend(mark->ray * sample.nominalBedZ);
  }
  if (area.isEmpty() && sample.bedCentre) area.extend(*sample.bedCentre);
  Eigen::Vector2d centre = area.isEmpty() ? Eigen::Vector2d::Zero() : area.center().eval();
  if (area.isEmpty() && sample.depth) {
    const Eigen::Matrix3Xf points = personPoints(sample, {}, 4);
    if (points.cols() > 0) centre = points.rowwise().mean().head<2>().cast<double>();
  }
  const Eigen::Vector2d halfBedM(0.45, 1);
  return {centre - halfBedM, centre + halfBedM};
}

double Viewport::pixelsPerMetre(const Frame& frame) const {
  return std::min(frame.width / sizeM.x(), frame.height / sizeM.y());
}

void Viewport::zoom(double factor, const Eigen::Vector3d& fixed) {
  constexpr double kShortestM = 0.15;
  constexpr double kLongestM = 5;
  factor = sizeM.y() / std::clamp(sizeM.y() / factor, kShortestM, kLongestM);
  sizeM /= factor;
  centre = fixed + (centre - fixed) / factor;
}

Viewport wholeBed(const Scene& scene) {
  constexpr double kMarginM = 0.04;
  constexpr double kOverhangM = 0.8;
  const double bedZ = scene.sample->nominalBedZ;
  const Eigen::AlignedBox2d bed = bedArea(*scene.sample);
  Eigen::AlignedBox2d area = bed;
  const auto include = [&](const Eigen::Vector2d& place) {
    // A wild mark or fit must not shrink the picture to a speck.
    if (place.allFinite() && bed.exteriorDistance(place) < kOverhangM) area.extend(place);
  };
  for (const auto& mark : scene.marks()) {
    if (mark) include(mark->ray * bedZ);
  }
  if (scene.figure) {
    for (const auto& joint : scene.figure->body.joints.colwise()) include(joint.hnormalized() * bedZ);
  }
  return {{area.center().x(), area.center().y(), bedZ}, area.sizes().array() + 2 * kMarginM};
}

View cameraView(const Viewport& viewport, const Frame& frame) {
  const double magnification = viewport.pixelsPerMetre(frame) * viewport.centre.z();
  return {.frame = frame,
          .projection = Projection::perspective(framing(frame, magnification, viewport.centre.hnormalized()))};
}

View parallelView(const Viewport& viewport, const Frame& frame, const Orbit& orbit) {
  return {frame,
          Eigen::AngleAxisd(orbit.tilt, Eigen::Vector3d::UnitX()) *
              Eigen::AngleAxisd(-orbit.roll, Eigen::Vector3d::UnitY()) *
              Eigen::AngleAxisd(orbit.spin, Eigen::Vector3d::UnitZ()) * Eigen::Translation3d(-viewport.centre),
          Projection::orthographic(framing(frame, viewport.pixelsPerMetre(frame), Eigen::Vector2d::Zero()))};
}

}  // namespace repose
