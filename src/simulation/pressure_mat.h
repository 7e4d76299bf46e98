#pragma once

#include "body/contact.h"
#include "datasets/sample.h"
#include "simulation/settings.h"

namespace repose {

/// The mean pressure in each cell of a mat whose rows and columns run as the surface's do. No force is lost but what
/// lands beside the mat.
[[nodiscard]] Image<float> pressureInCells(const Image<float>& pressureKpa, const Projection& surfaceGrid,
                                           const Projection& matGrid, int rows, int columns);

/// One mat on the mattress, with faults of its own.
class PressureMat {
 public:
  PressureMat(const SimulationSettings::Mat& settings, Random random);

  /// For a frame in which the bed's middle lies at `bedCentre`.
  [[nodiscard]] Projection grid(const Eigen::Vector3d& bedCentre = Eigen::Vector3d::Zero()) const;
  /// What a faultless mat would read.
  [[nodiscard]] Image<float> truePressureKpa(const Image<float>& onMattressKpa, const SoftSurface& surface) const;
  /// With no projection. `age` runs from 0 to 1 over a person's poses.
  [[nodiscard]] MatFrame read(const Image<float>& truePressureKpa, double age, Random random) const;

 private:
  Eigen::Vector2d pitchM_;
  Eigen::Vector2d centreM_;
  Image<float> gains_;
  float levels_;
  float saturationKpa_;
  float thresholdKpa_;
  float exponent_;
  float crosstalk_;
  float ghosting_;
  int creases_;
  float noise_;
  float drift_;
};

}  // namespace repose
