#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <span>

#include "datasets/sample.h"
#include "datasets/slp_layout.h"

namespace repose {

/// Writes one subject's folder in SLP's layout. The samples share their cameras and their mat. With no mat, their
/// world is that of slp::typicalMatFromRay().
class SlpSubjectWriter {
 public:
  SlpSubjectWriter(const std::filesystem::path& root, const SubjectId& subject);

  /// Writes the frames of a pose from 1 to 45. Safe to call from several threads.
  void add(const Sample& sample);
  /// Writes the marks and the calibration.
  void finish() const;
  /// Writes slp::kCalibrationFile, with which any camera and mat are read back exactly. The samples must have had a
  /// mat.
  void markSimulated(const Physique& physique) const;

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<slp::Camera, Projection> cameras_;
  std::map<int, Keypoints> marks_;
  Image<double> matGains_;
  Eigen::Matrix3d matFromRay_ = slp::typicalMatFromRay();
  double bedZ_ = 0;
  std::optional<Eigen::Vector2d> bedCentre_;
  float matSaturation_ = 0;
};

/// `people` are subjects 1, 2, … of `lab`.
void writeSlpPhysique(const std::filesystem::path& root, std::string_view lab, std::span<const Physique> people);

}  // namespace repose
