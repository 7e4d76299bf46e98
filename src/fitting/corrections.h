#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "datasets/keypoints.h"

namespace repose {

/// The parts of the energy that a fit minimises.
enum class Term { Keypoints, Depth, FreeSpace, Mat, Bed, SelfPenetration, PosePrior, JointLimits, Pins, Network };
inline constexpr int kTermCount = 10;
/// For files; the window has its own translated names.
inline constexpr std::array<std::string_view, kTermCount> kTermNames = {
    "keypoints",        "depth",      "free_space",   "mat",  "bed",
    "self_penetration", "pose_prior", "joint_limits", "pins", "network"};

/// One number for each term.
struct PerTerm {
  std::array<double, kTermCount> values{};

  static constexpr PerTerm filled(double value) {
    PerTerm result;
    result.values.fill(value);
    return result;
  }
  double& operator[](Term term) { return values[static_cast<int>(term)]; }
  double operator[](Term term) const { return values[static_cast<int>(term)]; }
  bool operator==(const PerTerm&) const = default;
};

/// A joint that a person has put in its place.
struct Pin {
  int joint = 0;
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  /// The unit line of sight of the view that it was placed in, which could not show the distance along that line and
  /// leaves it to the fitter. Zero pins all three directions.
  Eigen::Vector3d freeDirection = Eigen::Vector3d::Zero();

  bool operator==(const Pin&) const = default;
};

/// A dab of the brush that paints out depth points which are not the person. In pixels of the depth image.
struct ErasedDisc {
  Eigen::Vector2d centre = Eigen::Vector2d::Zero();
  double radius = 0;

  bool operator==(const ErasedDisc&) const = default;
};

/// What a reviewer has changed about one sample's evidence.
struct Corrections {
  std::optional<Keypoints> keypoints;  ///< Replaces the dataset's marks.
  std::vector<Pin> pins;               ///< At most one for a joint.
  std::vector<ErasedDisc> erased;
  PerTerm weights = PerTerm::filled(1);  ///< Factors on the fitter's own weights; 0 turns a term off.

  bool operator==(const Corrections&) const = default;
};

}  // namespace repose
