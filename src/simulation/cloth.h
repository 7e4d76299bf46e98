#pragma once

#include <array>

#include "simulation/relief.h"

namespace repose {

/// The x, y and z of a grid of points.
using PointGrid = std::array<Image<float>, 3>;

/// Unit normals, on the side that faces up when the grid lies flat.
[[nodiscard]] PointGrid gridNormals(const PointGrid& points);

/// Particles on a square grid, moved by position-based dynamics with one pass over the constraints in each short step.
/// It does not collide with itself.
class Cloth {
 public:
  struct Fabric {
    float bendingLengthM;  ///< About how far it can stick out before its weight bends it.
    float shearStiffness;  ///< From 0 for a net to 1 for paper.
    float friction;
  };

  /// `points` has an odd number of columns, and is fastest with one more than a multiple of 16.
  Cloth(PointGrid points, float spacingM, const Fabric& fabric);

  /// A particle at rest falls by `fallM` in a step, and loses `drag` of its speed.
  void step(const Relief& obstacle, float fallM, float drag);
  /// Halves the spacing.
  void refine();
  /// Raises each particle along its normal, and adds the cloth that this takes: it is as if more had been gathered
  /// there. What later steps leave of it are the folds.
  void rumple(const Image<float>& heightsM);
  /// Lifts whatever is inside `obstacle`, and takes all speed away.
  void restOn(const Relief& obstacle);

  [[nodiscard]] PointGrid& points() { return points_; }
  [[nodiscard]] const PointGrid& points() const { return points_; }
  [[nodiscard]] int rows() const { return static_cast<int>(points_[0].rows()); }
  [[nodiscard]] int columns() const { return static_cast<int>(points_[0].cols()); }
  [[nodiscard]] float spacingM() const { return spacingM_; }

 private:
  void keepLengths();
  void resistBending(float fallM);

  PointGrid points_;
  PointGrid previous_;
  Image<float> rumpleM_;  ///< The threads are at rest in a flat cloth with these heights.
  Image<float> unzippedRumpleM_;
  PointGrid unzipped_;
  Image<float> curvature_;
  float spacingM_;
  Fabric fabric_;
};

}  // namespace repose
