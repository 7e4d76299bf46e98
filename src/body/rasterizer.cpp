#include "body/rasterizer.h"

#include <cmath>
#include <limits>

namespace repose {

MeshRaster rasterize(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Projection& projection,
                     int rows, int columns, SeenFrom side) {
  MeshRaster raster{Image<float>::Constant(rows, columns, std::numeric_limits<float>::quiet_NaN()),
                    Image<int>::Constant(rows, columns, -1)};
  Eigen::Matrix2Xf pixels(2, vertices.cols());
  for (Eigen::Index v = 0; v < vertices.cols(); ++v) {
    pixels.col(v) = projection.project(vertices.col(v).cast<double>()).cast<float>();
  }
  const float nearer = side == SeenFrom::Above ? -1 : 1;
  const Eigen::Array2f last(columns - 1, rows - 1);
  const auto cross = [](const Eigen::Vector2f& p, const Eigen::Vector2f& q) { return p.x() * q.y() - p.y() * q.x(); };
  for (int f = 0; f < faces.cols(); ++f) {
    const Eigen::Vector2f a = pixels.col(faces(0, f));
    const Eigen::Vector2f b = pixels.col(faces(1, f));
    const Eigen::Vector2f c = pixels.col(faces(2, f));
    const Eigen::Vector3f z(vertices(2, faces(0, f)), vertices(2, faces(1, f)), vertices(2, faces(2, f)));
    const float area = cross(b - a, c - a);
    if (!std::isnormal(area) || (projection.isPerspective() && z.minCoeff() <= 0)) continue;
    const Eigen::Array2f low = a.cwiseMin(b).cwiseMin(c).array().ceil().max(0);
    const Eigen::Array2f high = a.cwiseMax(b).cwiseMax(c).array().floor().min(last);
    if ((low > high).any()) continue;
    for (int row = static_cast<int>(low.y()); row <= static_cast<int>(high.y()); ++row) {
      for (int column = static_cast<int>(low.x()); column <= static_cast<int>(high.x()); ++column) {
        const Eigen::Vector2f p(column, row);
        const Eigen::Vector3f share =
            Eigen::Vector3f(cross(b - p, c - p), cross(c - p, a - p), cross(a - p, b - p)) / area;
        if (share.minCoeff() < -1e-4F) continue;  // Rounding must not open a crack along a shared edge.
        const float here = share.dot(z);
        if (raster.face(row, column) < 0 || nearer * (here - raster.z(row, column)) > 0) {
          raster.z(row, column) = here;
          raster.face(row, column) = f;
        }
      }
    }
  }
  return raster;
}

}  // namespace repose
