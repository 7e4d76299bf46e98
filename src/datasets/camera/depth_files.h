#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/image.h"
#include "datasets/camera/intrinsics.h"

namespace repose::camera {

/// The names of a folder's PNG and npy files, in natural order: 2 comes before 10.
struct DepthFiles {
  explicit DepthFiles(const std::filesystem::path& folder);

  std::vector<std::string> frames;    ///< Damaged files are among these.
  std::vector<std::string> previews;  ///< In 8 bits or in colour.
};

/// The values as they are stored. Throws FileError unless the file holds one image.
struct StoredDepth {
  explicit StoredDepth(const std::filesystem::path& file);

  [[nodiscard]] Eigen::Vector2i size() const { return {values.cols(), values.rows()}; }
  /// Along the camera's axis, and 0 where there is no reading. Throws FileError if the unit is not evident, or puts no
  /// surface where a bed could be.
  [[nodiscard]] Image<float> metres(const Intrinsics& intrinsics) const;

  std::filesystem::path file;
  Image<float> values;
  bool whole = true;
};

}  // namespace repose::camera
