#pragma once

#include <Eigen/Core>

#include "body/depth_buffer.h"

namespace repose {

/// A mesh as one image sees it.
struct MeshRaster {
  Image<float> z;   ///< Of the surface under each pixel's centre; NaN where there is none.
  Image<int> face;  ///< -1 where there is none.
};

[[nodiscard]] MeshRaster rasterize(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces,
                                   const Projection& projection, int rows, int columns,
                                   SeenFrom side = SeenFrom::Above);

}  // namespace repose
