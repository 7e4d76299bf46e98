#pragma once

#include "fitting/rig.h"

namespace repose::fitting {

/// What the fitter learns of the way that one person was recorded. The defaults are a cautious start.
struct Setup {
  MarkOffsets markOffsets = MarkOffsets::Zero();
  double markNoiseM = 0.03;
  double depthNoiseM = 0.01;  ///< Includes clothes and what the body model cannot express.
  double matNoiseM = 0.03;
  Eigen::Vector3d matShiftM = Eigen::Vector3d::Zero();  ///< From where the dataset says that the mat is.
  /// The mattress that the person displaces. It turns pressure into depth whatever the mat's gain and unit.
  double sunkVolumeM3 = 0.008;

  /// How much of a good fit disagrees with the data, from clothes and the like. Only more than this is a warning.
  double usualDisagreementCm2 = 100;

  [[nodiscard]] double toleratedPerLimbCm2() const { return 30 + 0.2 * usualDisagreementCm2; }
  [[nodiscard]] double toleratedInAllCm2() const { return 400 + 1.5 * usualDisagreementCm2; }

  [[nodiscard]] Eigen::VectorXd packed() const;
  /// The defaults for an empty vector.
  static Setup unpacked(const Eigen::VectorXd& values);
};

}  // namespace repose::fitting
