#pragma once

#include <Eigen/Core>
#include <filesystem>
#include <optional>
#include <span>

namespace repose {

/// What a file states of a pinhole depth camera.
struct Intrinsics {
  std::filesystem::path file;
  Eigen::Matrix3d pixelFromCamera = Eigen::Matrix3d::Identity();
  std::optional<Eigen::Vector2i> size;  ///< The width and height of its images.
  std::optional<double> metresPerValue;

  /// Throws FileError unless they can be those of an image of this width and height.
  void requireFits(const Eigen::Vector2i& imageSize) const;
};

/// From JSON, YAML, plain text, CSV or npy. Throws FileError.
[[nodiscard]] Intrinsics readIntrinsics(const std::filesystem::path& file);
/// From the first of `folders` that has any. Throws FileError if a file that is named for them is unsound, or if two
/// disagree.
[[nodiscard]] std::optional<Intrinsics> findIntrinsics(std::span<const std::filesystem::path> folders);
/// Whether the file's name says that it describes a camera.
[[nodiscard]] bool isNamedForIntrinsics(const std::filesystem::path& file);

}  // namespace repose
