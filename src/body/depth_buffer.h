#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/image.h"
#include "core/projection.h"

namespace repose {

/// Above is the camera's side of the body, below is the mattress's.
enum class SeenFrom { Above, Below };

/// An image that meshes are drawn into, each hiding what lies behind it. A copy can be drawn on further.
class DepthBuffer {
 public:
  DepthBuffer(const Projection& projection, int rows, int columns, SeenFrom side = SeenFrom::Above);

  /// Labels each pixel with its face. Faces that reach behind a camera are left out.
  void draw(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces);
  /// Labels each pixel with a blend of its corners' `colours`, which run from 0 to 255, as 0xBBGGRR.
  void draw(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Eigen::Matrix3Xf& colours);

  /// The world's z of the surface under each pixel's centre, or `background` where there is none.
  [[nodiscard]] Image<float> z(float background) const;
  /// -1 where there is no surface.
  [[nodiscard]] auto labels() const { return labels_.leftCols(columns_); }
  /// The projection's.
  [[nodiscard]] const Eigen::Matrix3d& matrix() const { return matrix_; }

 private:
  template <typename Labeller>
  void fill(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Labeller& labellerOf);

  Eigen::Matrix3d matrix_;
  bool perspective_;
  float towardViewer_;
  int columns_;
  // Rows are padded, so that several pixels can be written at once.
  Image<float> nearness_;  ///< Grows toward the viewer, and is linear over a face in the image.
  Image<std::int32_t> labels_;
};

}  // namespace repose
