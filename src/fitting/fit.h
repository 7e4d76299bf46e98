#pragma once

#include <Eigen/Core>
#include <optional>

#include "body/body_model.h"
#include "fitting/corrections.h"

namespace repose {

/// How well a pose agrees with a sample.
struct Assessment {
  double quality = 0;  ///< From 0 to 1: the estimated chance that no joint is far from its place.
  std::optional<Limb> doubtfulLimb;
  std::optional<double> markErrorMm;   ///< The mean distance from the joints to their marks.
  std::optional<double> depthErrorMm;  ///< The mean distance from the person's depth points to the skin.
  PerTerm costs;
  /// For each Limb, the estimated chance that none of its joints is far from its place.
  std::optional<std::array<double, kLimbCount>> limbConfidence{};

  bool operator==(const Assessment&) const = default;
};

struct Fit {
  Pose pose;
  Assessment assessment;

  bool operator==(const Fit&) const = default;
};

enum class FitFailure { NoDepth, EmptyDepth, NoKeypoints, NotFinite };

/// What all the poses of one person share.
struct Calibration {
  Betas betas;
  /// What the fitter learned of the marks, the camera and the mat. Callers store it and hand it back unread.
  /// Empty stands for the defaults.
  Eigen::VectorXd setup;
};

}  // namespace repose
