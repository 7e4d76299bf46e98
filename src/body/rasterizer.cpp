#include "body/rasterizer.h"

#include <limits>

namespace repose {

MeshRaster rasterize(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Projection& projection,
                     int rows, int columns, SeenFrom side) {
  DepthBuffer buffer(projection, rows, columns, side);
  buffer.draw(vertices, faces);
  return {buffer.z(std::numeric_limits<float>::quiet_NaN()), buffer.labels()};
}

}  // namespace repose
