#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "datasets/sample.h"

namespace repose {

/// A pressure image in a few kilobytes, so that a study can hold one for every sample.
struct PackedPressure {
  int rows = 0;
  int columns = 0;
  Eigen::Matrix3d pixelFromPlane = Eigen::Matrix3d::Identity();
  double peakKpa = 0;
  PressureSource source = PressureSource::Inferred;
  std::vector<std::uint8_t> cells;  ///< Deflated. A byte each: 255 times the root of the cell's share of the peak.

  bool operator==(const PackedPressure&) const = default;
};

/// `mat` must be calibrated and finite. No cell changes by more than 0.4% of the peak, and light ones by far less.
[[nodiscard]] PackedPressure pack(const MatFrame& mat);
/// In kPa. Throws Error if the bytes are damaged.
[[nodiscard]] MatFrame unpack(const PackedPressure& packed);

}  // namespace repose
