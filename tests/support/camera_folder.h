#pragma once

#include <filesystem>

#include "datasets/camera/bed_place.h"
#include "simulation/simulator.h"

namespace repose::test {

/// A simulated pose as a depth camera of its own would give it, with the truth.
struct CameraView {
  /// Of the pose's first sample.
  explicit CameraView(const SimulatedPose& pose);

  /// Stands a wall where the world's x (`axis` 0) or y is `atM`.
  void addWall(int axis, double atM);
  /// In millimetres, as a 16-bit PNG.
  void writeFrame(const std::filesystem::path& file) const;
  void writeIntrinsics(const std::filesystem::path& file) const;

  Eigen::Matrix3d pixelFromCamera;
  Image<float> depthM;  ///< Along the camera's axis.
  BedPlace bed;         ///< Of the size that cameraSettings() gives.
};

/// A small camera, tilted by `tiltDeg` and turned any way, over a bed of 1.00 × 2.10 m.
[[nodiscard]] SimulationSettings cameraSettings(Range heightMm, Range tiltDeg);
[[nodiscard]] SimulationRequest depthUnder(Cover cover);
/// Writes `frames` poses of one person under a blanket into `folder`, and returns the first.
CameraView writeCameraFolder(const std::filesystem::path& folder, int frames);

}  // namespace repose::test
