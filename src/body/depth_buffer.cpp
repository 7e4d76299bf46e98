#include "body/depth_buffer.h"

#include <Eigen/LU>
#include <cmath>
#include <cstring>
#include <limits>

namespace repose {
namespace {

#ifdef __AVX2__
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
using Floats [[gnu::vector_size(4 * kLanes)]] = float;
using Ints [[gnu::vector_size(4 * kLanes)]] = std::int32_t;

constexpr float kNothing = std::numeric_limits<float>::lowest();
// Rounding must not open a crack along a shared edge.
constexpr float kEdgeTolerance = 1e-4F;

template <typename Lanes>
Lanes load(const void* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

void store(void* to, auto lanes) { std::memcpy(to, &lanes, sizeof lanes); }

}  // namespace

DepthBuffer::DepthBuffer(const Projection& projection, int rows, int columns, SeenFrom side)
    : matrix_(projection.matrix() * std::copysign(1.0, projection.matrix()(2, 2))),
      perspective_(projection.isPerspective()),
      towardViewer_(side == SeenFrom::Above ? 1 : -1),
      columns_(columns),
      nearness_(Image<float>::Constant(rows, columns + kLanes, kNothing)),
      labels_(Image<std::int32_t>::Constant(rows, columns + kLanes, -1)) {}

template <typename Labeller>
void DepthBuffer::fill(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const Labeller& labellerOf) {
  // Each vertex's column, row and nearness, and the first and last pixel that a face around it may reach. Negating the
  // last lets one minimum over three corners give a face's box.
  Eigen::Matrix4Xf placed(4, vertices.cols());
  Eigen::Array4Xi reach(4, vertices.cols());
  const Eigen::Matrix3f matrix = matrix_.cast<float>();
  Eigen::Matrix<float, 4, 3> bothWays;
  bothWays << matrix.topRows<2>(), -matrix.topRows<2>();
  for (Eigen::Index v = 0; v < vertices.cols(); ++v) {
    const float x = vertices(0, v), y = vertices(1, v), z = perspective_ ? vertices(2, v) : 1;
    const float w = matrix(2, 0) * x + matrix(2, 1) * y + matrix(2, 2) * z;
    const float scale = perspective_ && w <= 0 ? std::numeric_limits<float>::quiet_NaN() : 1 / w;
    const Eigen::Array4f pixel = (bothWays.col(0) * x + bothWays.col(1) * y + bothWays.col(2) * z) * scale;
    placed.col(v) = pixel;
    placed(2, v) = towardViewer_ * (perspective_ ? scale : -vertices(2, v));
    constexpr float kFar = 1e6F;
    reach.col(v) = pixel.max(-kFar).min(kFar).ceil().cast<int>();
  }

  Floats lane;
  for (int k = 0; k < kLanes; ++k) lane[k] = static_cast<float>(k);
  const Eigen::Array4i frame(0, 0, 1 - columns_, 1 - static_cast<int>(nearness_.rows()));
  const Eigen::Index stride = nearness_.cols();
  float* const nearness = nearness_.data();
  std::int32_t* const labels = labels_.data();
  for (int f = 0; f < faces.cols(); ++f) {
    const Eigen::Vector3i corners = faces.col(f);
    const Eigen::Array4i box = reach.col(corners[0]).min(reach.col(corners[1])).min(reach.col(corners[2])).max(frame);
    const int left = box[0], top = box[1], right = -box[2], bottom = -box[3];
    if (left > right || top > bottom) continue;
    const Eigen::Vector4f a = placed.col(corners[0]);
    const Eigen::Vector4f toB = placed.col(corners[1]) - a;
    const Eigen::Vector4f toC = placed.col(corners[2]) - a;
    const float area = toB.x() * toC.y() - toB.y() * toC.x();
    if (!std::isnormal(area)) continue;
    const Eigen::Vector4f b = toB * (1 / area);
    const Eigen::Vector4f c = toC * (1 / area);
    const auto labelAt = labellerOf(f);
    for (int column = left; column <= right; column += kLanes) {
      const Floats x = lane + (static_cast<float>(column) - a.x());
      for (int row = top; row <= bottom; ++row) {
        const float y = static_cast<float>(row) - a.y();
        const Floats shareB = x * c.y() - y * c.x();
        const Floats shareC = y * b.x() - x * b.y();
        const Floats here = a.z() + shareB * toB.z() + shareC * toC.z();
        const Eigen::Index at = row * stride + column;
        const auto before = load<Floats>(nearness + at);
        const Ints seen = (shareB >= -kEdgeTolerance) & (shareC >= -kEdgeTolerance) &
                          (shareB + shareC <= 1 + kEdgeTolerance) & (here > before);
        store(nearness + at, seen ? here : before);
        store(labels + at, seen ? labelAt(shareB, shareC) : load<Ints>(labels + at));
      }
    }
  }
}

void DepthBuffer::draw(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces) {
  fill(vertices, faces, [](int face) { return [face](Floats, Floats) { return Ints{} + face; }; });
}

void DepthBuffer::draw(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces,
                       const Eigen::Matrix3Xf& colours) {
  // Half a level of room at each end keeps a blend from spilling into the next channel.
  const Eigen::Matrix3Xf bounded = colours.array().max(0).min(255) + 0.5F;
  fill(vertices, faces, [&](int face) {
    const Eigen::Vector3f a = bounded.col(faces(0, face));
    const Eigen::Vector3f toB = bounded.col(faces(1, face)) - a;
    const Eigen::Vector3f toC = bounded.col(faces(2, face)) - a;
    return [=](Floats shareB, Floats shareC) {
      const auto channel = [&](int k) {
        return __builtin_convertvector(a[k] + shareB * toB[k] + shareC * toC[k], Ints);
      };
      return channel(0) | channel(1) << 8 | channel(2) << 16;
    };
  });
}

Image<float> DepthBuffer::z(float background) const {
  const auto nearness = nearness_.leftCols(columns_);
  if (!perspective_) return (nearness > kNothing).select(-towardViewer_ * nearness, background);
  const Eigen::RowVector3f rayZ = towardViewer_ * matrix_.inverse().row(2).cast<float>();
  const auto columns = Eigen::Array<float, 1, Eigen::Dynamic>::LinSpaced(columns_, 0, columns_ - 1).eval();
  Image<float> z(nearness.rows(), columns_);
  for (Eigen::Index row = 0; row < z.rows(); ++row) {
    const auto seen = nearness.row(row);
    z.row(row) = (seen > kNothing).select((rayZ[0] * columns + (rayZ[1] * row + rayZ[2])) / seen, background);
  }
  return z;
}

}  // namespace repose
