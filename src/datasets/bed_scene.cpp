#include "datasets/bed_scene.h"

#include <Eigen/Geometry>
#include <cmath>
#include <numeric>

#include "body/rasterizer.h"
#include "datasets/resting_pose.h"

namespace repose {
namespace {

using Colour = Eigen::Vector3f;

// The bedding is a grid of heights above the mattress.
constexpr int kRows = 177;
constexpr int kColumns = 87;
constexpr double kCellM = 0.012;
constexpr float kBedHeightM = 0.5F;

Projection beddingGrid() {
  const Eigen::Vector2d corner = typicalBedCentre().head<2>() - kCellM / 2 * Eigen::Vector2d(kColumns - 1, kRows - 1);
  return Projection::orthographic((Eigen::Scaling(1 / kCellM) * Eigen::Translation2d(-corner)).matrix());
}

/// Cloth over `heights`: it falls away from each ridge no faster than its stiffness allows.
Image<float> draped(Image<float> heights, Cover cover) {
  const bool thick = cover == Cover::Blanket;
  const Image<float> body = heights;
  const float fallM = static_cast<float>(kCellM) * (thick ? 0.8F : 1.3F);
  for (int pass = 0; pass < 24; ++pass) {
    const Image<float> lower = heights - fallM;
    heights.topRows(kRows - 1) = heights.topRows(kRows - 1).max(lower.bottomRows(kRows - 1));
    heights.bottomRows(kRows - 1) = heights.bottomRows(kRows - 1).max(lower.topRows(kRows - 1));
    heights.leftCols(kColumns - 1) = heights.leftCols(kColumns - 1).max(lower.rightCols(kColumns - 1));
    heights.rightCols(kColumns - 1) = heights.rightCols(kColumns - 1).max(lower.leftCols(kColumns - 1));
  }
  for (int pass = 0; pass < (thick ? 12 : 5); ++pass) heights = blurred(heights, 1).max(body);
  return blurred(heights, 1).max(body) + (thick ? 0.02F : 0.01F);
}

Colour clothColour(Cover cover, int row, int column) {
  if (cover == Cover::Sheet) return column % 8 == 3 ? Colour(150, 180, 205) : Colour(196, 216, 230);
  const int stripes = static_cast<int>(row % 16 < 8) + static_cast<int>((column + 1) % 16 < 8);
  return Colour(104, 136, 120) + 12.0F * static_cast<float>(stripes) * Colour::Ones();
}

/// A T-shirt, shorts and short hair, placed by the body's proportions at rest.
Colour outfitColour(const BodyModel& model, int vertex) {
  const bool woman = model.sex == Sex::Female;
  const Eigen::Vector3d point = model.meanVertices.col(vertex).cast<double>();
  const auto place = [&](int j) { return model.meanJoints.col(j); };
  const Eigen::Vector3d fromHead = point - place(joint::Head);
  const double neckline = place(joint::Neck).y() - 0.03 - 0.3 * (point.z() - place(joint::Neck).z());
  const Colour skin = woman ? Colour(226, 180, 152) : Colour(186, 136, 104);
  if (fromHead.y() > 0.025 + 0.8 * fromHead.z() && fromHead.y() > 0) return {70, 52, 42};
  if (point.y() > neckline + 0.5 * std::max(0.0, std::abs(point.x()) - 0.05)) return skin;
  if (std::abs(point.x()) > std::midpoint(place(joint::LeftShoulder).x(), place(joint::LeftElbow).x())) return skin;
  if (point.y() > place(joint::Pelvis).y()) return woman ? Colour(196, 110, 106) : Colour(92, 140, 170);
  return point.y() > std::midpoint(place(joint::LeftHip).y(), place(joint::LeftKnee).y()) ? Colour(72, 80, 104) : skin;
}

}  // namespace

BedScene::BedScene(const BodyModel& model, const Eigen::Matrix3Xf& posedVertices, Cover cover) {
  const int bodyCount = model.vertexCount();
  vertices_.resize(3, bodyCount + kRows * kColumns);
  colours_.resize(3, vertices_.cols());
  warmth_.setOnes(vertices_.cols());
  faces_.resize(3, model.faces.cols() + 2 * (kRows - 1) * (kColumns - 1));
  vertices_.leftCols(bodyCount) = posedVertices;
  faces_.leftCols(model.faces.cols()) = model.faces;
  for (int v = 0; v < bodyCount; ++v) colours_.col(v) = outfitColour(model, v);

  const Projection grid = beddingGrid();
  const double bedZ = typicalBedCentre().z();
  const MeshRaster top = rasterize(posedVertices, model.faces, grid, kRows, kColumns);
  const Image<float> body = (top.face >= 0).select(static_cast<float>(bedZ) - top.z, 0).max(0);
  const Image<float> cloth = cover == Cover::Uncovered ? body : draped(body, cover);
  const MeshRaster underside = rasterize(posedVertices, model.faces, grid, kRows, kColumns, SeenFrom::Below);
  const Image<float> dent = (underside.face >= 0).select(underside.z - static_cast<float>(bedZ), 0).max(0);
  const Image<float> shadow = blurred((body * 12).min(1), 10);
  const Image<float> warmed = blurred((body > 0).select((1 - 12 * (cloth - body)).max(0), 0), 3);
  const Eigen::RowVectorXf neck = model.skinWeights.row(joint::Neck);
  const Eigen::Vector3f neckPlace = posedVertices * neck.transpose() / neck.sum();
  const double hemRow = cover == Cover::Uncovered ? kRows : grid.project(neckPlace.cast<double>()).y() + 4;

  Eigen::Index face = model.faces.cols();
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const int v = bodyCount + row * kColumns + column;
      const bool covered = row > hemRow;
      vertices_.col(v) =
          grid.unproject({column, row}, bedZ - (covered ? cloth(row, column) : -dent(row, column))).cast<float>();
      colours_.col(v) =
          covered ? clothColour(cover, row, column) : Colour(Colour(240, 238, 232) * (1 - 0.5F * shadow(row, column)));
      warmth_(v) = covered ? warmed(row, column) * (cover == Cover::Sheet ? 0.75F : 0.5F) : 0.3F * shadow(row, column);
      if (row == 0 || column == 0) continue;
      faces_.col(face++) << v, v - kColumns, v - 1;
      faces_.col(face++) << v - 1, v - kColumns, v - kColumns - 1;
    }
  }
}

Image<float> BedScene::depth(const Projection& camera, int rows, int columns) const {
  const MeshRaster raster = rasterize(vertices_, faces_, camera, rows, columns);
  return (raster.face >= 0).select(raster.z, static_cast<float>(typicalBedCentre().z()) + kBedHeightM);
}

RgbImage BedScene::colour(const Projection& camera, int rows, int columns) const {
  const Eigen::RowVector3f toLamp = Eigen::RowVector3f(-0.3F, -0.35F, -1).normalized();
  const Eigen::RowVectorXf light = 0.42F + 0.6F * (toLamp * vertexNormals(vertices_, faces_)).array().max(0);
  return paint(colours_ * light.asDiagonal(), {112, 104, 98}, camera, rows, columns);
}

RgbImage BedScene::infrared(const Projection& camera, int rows, int columns) const {
  // SLP's grey levels span 20 to 40 °C.
  constexpr float kRoom = 38;
  constexpr float kSkin = 180;
  const Eigen::RowVectorXf grey = kRoom + (kSkin - kRoom) * warmth_.array();
  return paint(grey.replicate<3, 1>(), Colour::Constant(kRoom - 12), camera, rows, columns);
}

RgbImage BedScene::paint(const Eigen::Matrix3Xf& colours, const Eigen::Vector3f& floor, const Projection& camera,
                         int rows, int columns) const {
  const Image<int> faces = rasterize(vertices_, faces_, camera, rows, columns).face;
  const Eigen::Matrix2Xf corners = (camera.matrix().cast<float>() * vertices_).colwise().hnormalized();
  RgbImage image{columns, rows, std::vector<std::uint8_t>(3 * faces.size())};
  Eigen::Map<Eigen::Matrix<std::uint8_t, 3, Eigen::Dynamic>> pixels(image.pixels.data(), 3, faces.size());
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      Colour colour = floor;
      if (const int face = faces(row, column); face >= 0) {
        const auto offset = [&](int corner) -> Eigen::Vector2f {
          return corners.col(faces_(corner % 3, face)) - Eigen::Vector2f(column, row);
        };
        Eigen::Vector3f shares;
        for (int k = 0; k < 3; ++k) shares(k) = std::abs(offset(k + 1).cross(offset(k + 2))) + 1e-9F;
        colour = colours(Eigen::placeholders::all, faces_.col(face)) * shares / shares.sum();
      }
      pixels.col(row * columns + column) = colour.cwiseMin(255).cast<std::uint8_t>();
    }
  }
  return image;
}

Image<float> blurred(Image<float> image, int passes) {
  const Eigen::Index rows = image.rows() - 2;
  const Eigen::Index columns = image.cols() - 2;
  for (int pass = 0; pass < passes; ++pass) {
    image.middleRows(1, rows) =
        ((image.topRows(rows) + image.bottomRows(rows)) / 4 + image.middleRows(1, rows) / 2).eval();
    image.middleCols(1, columns) =
        ((image.leftCols(columns) + image.rightCols(columns)) / 4 + image.middleCols(1, columns) / 2).eval();
  }
  return image;
}

}  // namespace repose
