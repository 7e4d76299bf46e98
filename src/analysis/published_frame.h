#pragma once

#include <Eigen/Geometry>

#include "datasets/sample.h"

namespace repose {

/// BodyPressure's bed frame and grids. They are defined by SLP's mat; on any other bed, such a mat is taken to lie in
/// the middle. In that frame x runs across the bed, y toward the head and z up from the mat, in metres.
class PublishedFrame {
 public:
  explicit PublishedFrame(const Sample& sample);

  /// Whether the sample's depth is one of the authors' own 128×54 images, which are cleaned already.
  [[nodiscard]] bool isAuthors() const { return isAuthors_; }
  [[nodiscard]] Eigen::Isometry3d worldFromBed() const;
  [[nodiscard]] Eigen::Matrix3Xf inBed(const Eigen::Matrix3Xf& worldPoints) const;

  /// The 192×84 cells of SLP's mat.
  [[nodiscard]] Projection matGrid() const;
  /// The 64×27 cells of a pressure image.
  [[nodiscard]] Projection pressureGrid() const;
  /// The 128×54 pixels of the networks' input.
  [[nodiscard]] Projection depthCamera() const;

 private:
  bool isAuthors_;
  Eigen::Vector3d firstCell_;  ///< Of SLP's mat, in the world.
};

/// The rows and columns of SLP's mat from which a pressure image is made. The first rows lie beyond the mat.
struct MatCrop {
  static constexpr int kFirstRow = -3;
  static constexpr int kRows = 190;
  static constexpr int kFirstColumn = 4;
  static constexpr int kColumns = 77;
};

}  // namespace repose
