#include "analysis/vertex_pressure.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "body/rasterizer.h"
#include "datasets/mat_grids.h"

namespace repose {
namespace {

constexpr float kNoSkinZ = -1000;

/// Square cells under the body, with room around it for the load that lies beside it.
struct Grid {
  explicit Grid(const Eigen::Matrix3Xf& vertices) {
    constexpr double kFinestCellM = 0.008;
    constexpr double kMarginM = 0.12;
    constexpr double kMostCellsPerSide = 400;
    const Eigen::Vector2d low = vertices.topRows<2>().rowwise().minCoeff().cast<double>().array() - kMarginM;
    const Eigen::Vector2d high = vertices.topRows<2>().rowwise().maxCoeff().cast<double>().array() + kMarginM;
    cellM = std::max(kFinestCellM, (high - low).maxCoeff() / kMostCellsPerSide);
    columns = 2 + static_cast<int>((high - low).x() / cellM);
    rows = 2 + static_cast<int>((high - low).y() / cellM);
    projection = Projection::orthographic((Eigen::Scaling(1 / cellM) * Eigen::Translation2d(-low)).matrix());
  }

  /// Between the four cells around a vertex.
  [[nodiscard]] float valueUnder(const Image<float>& image, const Eigen::Vector3f& vertex) const {
    const Eigen::Array2f at = projection.project(vertex.cast<double>()).cast<float>();
    const Eigen::Array2i low = at.cast<int>().max(0).min(Eigen::Array2i(columns - 2, rows - 2));
    const Eigen::Array2f high = at - low.cast<float>();
    return Eigen::RowVector2f(1 - high.y(), high.y()) * image.block<2, 2>(low.y(), low.x()).matrix() *
           Eigen::Vector2f(1 - high.x(), high.x());
  }

  Projection projection;
  double cellM = 0;
  int rows = 0;
  int columns = 0;
};

/// The highest that the mattress can lie: under all the skin, and rising from it at no more than 45°. Unlike a plane,
/// this follows a pillow or a raised head end.
Image<float> mattressZ(Image<float> skinZ, float cellM) {
  const float diagonalM = std::numbers::sqrt2_v<float> * cellM;
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (Eigen::Index row = 1; row < skinZ.rows(); ++row) {
      for (Eigen::Index column = 1; column + 1 < skinZ.cols(); ++column) {
        skinZ(row, column) =
            std::max({skinZ(row, column), std::max(skinZ(row, column - 1), skinZ(row - 1, column)) - cellM,
                      std::max(skinZ(row - 1, column - 1), skinZ(row - 1, column + 1)) - diagonalM});
      }
    }
    skinZ.reverseInPlace();
  }
  return skinZ;
}

/// 1 for skin that may lie on the mattress, falling to 0 for skin that is clear of it.
float nearness(float aboveMattressM) {
  constexpr float kTouchingM = 0.02F;
  constexpr float kClearM = 0.04F;
  return std::clamp((kClearM - aboveMattressM) / (kClearM - kTouchingM), 0.F, 1.F);
}

/// With a tent that reaches twice `radius` each way.
Image<float> blurred(Image<float> image, int radius) {
  for (int axis = 0; axis < 2; ++axis) {
    for (int box = 0; box < 2; ++box) {
      Image<float> sum = image;
      for (Eigen::Index step = 1; step <= radius && step < image.rows(); ++step) {
        sum.topRows(image.rows() - step) += image.bottomRows(image.rows() - step);
        sum.bottomRows(image.rows() - step) += image.topRows(image.rows() - step);
      }
      image = sum / static_cast<float>(2 * radius + 1);
    }
    image.transposeInPlace();
  }
  return image;
}

/// Shares each cell's load among the `bearing` skin around it, and returns the pressure that such skin then has. Where
/// less than `enough` of the surroundings bear, part stays in `load`, so that a sliver of skin gets no spike.
Image<float> shareOut(Image<float>& load, const Image<float>& bearing, int radius, float enough) {
  const Image<float> around = blurred(bearing, radius);
  const Image<float> perSkin = load / around.max(enough);
  load = (load - perSkin * around).max(0);
  return blurred(perSkin, radius);
}

}  // namespace

SkinPressure pressureOnSkin(const Eigen::Matrix3Xf& vertices, const Eigen::Matrix3Xi& faces, const MatFrame& mat) {
  SkinPressure skin{Eigen::VectorXf::Zero(vertices.cols())};
  const double matForce = (mat.values > 0).select(mat.values, 0).cast<double>().sum() * cellAreaM2(mat);
  if (!(matForce > 0)) return skin;
  skin.unplacedShare = 1;
  if (vertices.size() == 0 || !vertices.allFinite()) return skin;

  const Grid grid(vertices);
  const Image<float> seenZ = rasterize(vertices, faces, grid.projection, grid.rows, grid.columns, SeenFrom::Below).z;
  const Image<float> skinZ = seenZ.isNaN().select(kNoSkinZ, seenZ);
  const Image<float> bedZ = mattressZ(skinZ, static_cast<float>(grid.cellM));
  const Image<float> bearing = seenZ.isNaN().select(0, (bedZ - skinZ).unaryExpr(&nearness));

  // First to the skin right over the load, blurred enough to hide the mat's cells, and then ever farther around.
  constexpr int kNearCells = 3;
  constexpr int kFarCells = 6;
  Image<float> load = resampled(mat, grid.projection, grid.rows, grid.columns).values;
  const double withinReach = load.cast<double>().sum();
  const int third =
      std::clamp(static_cast<int>(std::lround(std::sqrt(cellAreaM2(mat)) / grid.cellM / 3)), 1, kFarCells);
  Image<float> pressure = shareOut(load, bearing, third, 0.6F);
  pressure += shareOut(load, bearing, kNearCells, 0.3F);
  pressure += shareOut(load, bearing, kFarCells, 0.02F);
  const double placedForce = (withinReach - load.cast<double>().sum()) * grid.cellM * grid.cellM;

  constexpr float kFacingDown = 0.3F;
  const Eigen::Matrix3Xf areasM2 = vertexAreasM2(vertices, faces);
  for (Eigen::Index v = 0; v < vertices.cols(); ++v) {
    if (!(areasM2(2, v) > 0)) continue;
    const float facing = std::min(areasM2.col(v).normalized().z() / kFacingDown, 1.F);
    const float aboveM = grid.valueUnder(bedZ, vertices.col(v)) - vertices(2, v);
    skin.ofVertices[v] = facing * nearness(aboveM) * grid.valueUnder(pressure, vertices.col(v));
  }
  // The vertices only sample the pressure, which leaves their sum a little off.
  const double sampledForce = areasM2.row(2).dot(skin.ofVertices);
  if (!(sampledForce > 0 && placedForce > 0)) return {Eigen::VectorXf::Zero(vertices.cols()), 1};
  skin.ofVertices *= static_cast<float>(placedForce / sampledForce) * mat.kpaPerValue.value_or(1);
  skin.unplacedShare = std::max(0.0, 1 - placedForce / matForce);
  return skin;
}

}  // namespace repose
