#pragma once

#include <Eigen/Geometry>
#include <numbers>

#include "viz/scene.h"

namespace repose {

/// The size of a picture.
struct Frame {
  int width = 1;  ///< In pixels.
  int height = 1;
  double scale = 1;  ///< Pixels to a point.

  bool operator==(const Frame&) const = default;
};

/// Takes the world to one picture's pixels. Drawing and picking both go through it, so they cannot disagree.
struct View {
  Frame frame;
  /// To x right, y down and z away from the viewer.
  Eigen::Isometry3d viewFromWorld = Eigen::Isometry3d::Identity();
  Projection projection;

  [[nodiscard]] Eigen::Vector2d project(const Eigen::Vector3d& point) const;
  /// The point at `pixel` that is as far from the viewer as `levelWith`.
  [[nodiscard]] Eigen::Vector3d unproject(const Eigen::Vector2d& pixel, const Eigen::Vector3d& levelWith) const;
  [[nodiscard]] Eigen::Vector3d lineOfSight(const Eigen::Vector3d& point) const;
  [[nodiscard]] Eigen::Matrix3Xf inView(const Eigen::Matrix3Xf& points) const;
  /// The same view, with each pixel's coordinates divided by `factor`.
  [[nodiscard]] View shrunk(double factor) const;
  /// The same view, cut down to one pixel.
  [[nodiscard]] View onlyAt(const Eigen::Vector2d& pixel) const;
};

/// The mattress's top in the world's x and y: the mat, or without one a single bed around the person.
[[nodiscard]] Eigen::AlignedBox2d bedArea(const Sample& sample);

/// The part of the bed that pictures show, in the mattress's plane.
struct Viewport {
  Eigen::Vector3d centre = Eigen::Vector3d::UnitZ();
  Eigen::Vector2d sizeM = Eigen::Vector2d::Ones();  ///< At least this much shows.

  [[nodiscard]] double pixelsPerMetre(const Frame& frame) const;
  /// Magnifies by `factor`, while what lies in front of and behind `fixed` stays in its place.
  void zoom(double factor, const Eigen::Vector3d& fixed);
  bool operator==(const Viewport&) const = default;
};

/// The whole bed, with whatever of the person overhangs it.
[[nodiscard]] Viewport wholeBed(const Scene& scene);

/// Where the 3D view looks from, in radians.
struct Orbit {
  double roll = 0;  ///< About the bed's long axis.
  double tilt = 0;  ///< Toward its head or its foot.
  double spin = 0;  ///< About the upright through the bed, before the other two.

  bool operator==(const Orbit&) const = default;
};
inline constexpr Orbit kTopOrbit{0, 0};
inline constexpr Orbit kSideOrbit{std::numbers::pi / 2, 0};
inline constexpr Orbit kUndersideOrbit{std::numbers::pi, 0};

/// As the cameras above the bed see it.
[[nodiscard]] View cameraView(const Viewport& viewport, const Frame& frame);
/// With parallel lines of sight, so that lengths can be compared. From the top, this is how the mat sees it.
[[nodiscard]] View parallelView(const Viewport& viewport, const Frame& frame, const Orbit& orbit = kTopOrbit);

}  // namespace repose
