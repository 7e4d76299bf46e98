#pragma once

#include <Eigen/Geometry>

#include "core/image.h"
#include "simulation/painted_mesh.h"
#include "simulation/random.h"

// Tools for making and painting surfaces.
namespace repose {

using Colour = Eigen::Vector3f;
/// One value a vertex.
using VertexValues = Eigen::Array<float, 1, Eigen::Dynamic>;

/// The faces of a grid whose vertices run row after row, with columns along x and rows along y.
[[nodiscard]] Eigen::Matrix3Xi gridFaces(int rows, int columns);
void append(PaintedMesh& mesh, const PaintedMesh& part);
/// Its extent in x and y.
[[nodiscard]] Eigen::AlignedBox2f footprint(const PaintedMesh& mesh);

/// From 0 to 1 as `values` pass `edge`, over `width`.
[[nodiscard]] VertexValues beyond(const VertexValues& values, double edge, double width);
/// A smooth random value at each point, with mean 0 and variance 1, and with about these wavelengths along the axes.
[[nodiscard]] VertexValues randomField(const Eigen::Matrix3Xf& points, const Eigen::Vector3f& wavelengthsM,
                                       Random& random);
/// White, pale, dark or bright, as textiles are.
[[nodiscard]] Colour randomDye(Random& random);
/// A plain, striped, checked or printed fabric's colour at each point. Stripes follow x or y.
[[nodiscard]] Eigen::Matrix3Xf randomFabric(const Eigen::Matrix3Xf& points, Random& random);

/// Each pixel averaged with its neighbours, `passes` times over.
[[nodiscard]] Image<float> softened(Image<float> image, int passes);
/// With its outermost pixels repeated `width` times on every side.
[[nodiscard]] Image<float> bordered(const Image<float>& image, int width);

// Unlike std::min and std::max these pass values, which keeps a loop vectorisable.
inline float smaller(float a, float b) { return a < b ? a : b; }
inline float larger(float a, float b) { return a > b ? a : b; }

}  // namespace repose
