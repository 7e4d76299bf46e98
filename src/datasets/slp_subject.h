#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "datasets/slp_layout.h"

namespace repose::slp {

/// The small files that all of one subject's frames share.
struct Subject {
  Physique physique;
  double bedZ = 0;
  Eigen::Matrix3d matFromRay = typicalMatFromRay();
  /// For each Camera. Without its alignment, a camera's frames have no place in the world.
  std::array<std::optional<Projection>, 3> cameras;
  std::vector<Keypoints> marks;  ///< From pose 1 on.
  Image<float> matGains;         ///< kPa for each raw unit: a row for each cover, a column for each pose.
  /// It has a kCalibrationFile. Its depth is then along the camera's own axis, which may be tilted.
  bool simulated = false;
  std::optional<float> matSaturation;
  std::optional<Eigen::Vector2d> statedBedCentre;
  /// For each file that exists but could not be read, its name and the cause.
  std::vector<std::string> problems;

  [[nodiscard]] const std::optional<Projection>& camera(Camera which) const { return cameras[static_cast<int>(which)]; }
  [[nodiscard]] std::optional<Eigen::Vector2d> bedCentre() const;
  [[nodiscard]] Keypoints marksOf(int pose) const {
    return pose >= 1 && pose <= std::ssize(marks) ? marks[pose - 1] : Keypoints{};
  }
};

/// Never throws for a missing or damaged file.
[[nodiscard]] Subject readSubject(const SubjectId& id, const std::filesystem::path& folder);

}  // namespace repose::slp
