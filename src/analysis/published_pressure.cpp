#include "analysis/published_pressure.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/resizing.h"
#include "core/error.h"
#include "datasets/mat_grids.h"
#include "datasets/slp_layout.h"
#include "networks/published/layout.h"

namespace repose {
namespace {

using networks::published::kMapColumns;
using networks::published::kMapRows;

constexpr double kStatedCellAreaM2 = 0.0264 * 0.0286;

bool liesOn(const MatFrame& mat, const Projection& grid, int rows, int columns) {
  return mat.values.rows() == rows && mat.values.cols() == columns &&
         mat.projection.matrix().isApprox(grid.matrix(), 1e-5);
}

/// In the mat's own unit.
Image<float> onPressureGrid(const MatFrame& mat, const PublishedFrame& frame) {
  constexpr double kBlurInCells = 0.5;
  constexpr double kCellsPerSlpCell = 0.345;
  if (liesOn(mat, frame.pressureGrid(), kMapRows, kMapColumns)) return mat.values;
  // BodyPressureSD's images are taken as they are.
  if (frame.isAuthors() && mat.source == PressureSource::Simulated && mat.values.rows() == kMapRows &&
      mat.values.cols() == kMapColumns) {
    return blurred(mat.values, kBlurInCells);
  }
  const Image<float> slpCells = liesOn(mat, frame.matGrid(), slp::kMatRows, slp::kMatColumns)
                                    ? mat.values
                                    : resampled(mat, frame.matGrid(), slp::kMatRows, slp::kMatColumns).values;
  constexpr int kRowsOnMat = MatCrop::kRows + MatCrop::kFirstRow;
  Image<float> crop = Image<float>::Zero(MatCrop::kRows, MatCrop::kColumns);
  crop.bottomRows(kRowsOnMat) = slpCells.block(0, MatCrop::kFirstColumn, kRowsOnMat, MatCrop::kColumns);
  return resized(blurred(crop, kBlurInCells / kCellsPerSlpCell), kMapRows, kMapColumns);
}

float kpaPerStatedMmHg(const PublishedFrame& frame) {
  const double cellAreaM2 = 1 / std::abs(frame.pressureGrid().matrix().determinant());
  return static_cast<float>(kKpaPerMmHg * kStatedCellAreaM2 / cellAreaM2);
}

/// The column and row of the cell under a point, which may lie off the image. As published, they are rounded toward 0.
Eigen::Array2i cellUnder(const Eigen::Vector3f& point) {
  constexpr double kPitchM = 0.0286;
  const Eigen::Array2d cell((point.x() + kPitchM) / kPitchM, kMapRows - (point.y() + 0.065208) / (kPitchM * 1.04));
  return cell.max(-1).min(Eigen::Array2d(kMapColumns, kMapRows)).cast<int>();
}

/// Whether the face is in the way of a ray straight down from `point`.
bool liesBelow(const Eigen::Matrix3f& corners, const Eigen::Vector3f& point) {
  const Eigen::Matrix3f from = corners.colwise() - point;
  const Eigen::Vector3f shares = from.row(0).cross(from.row(1));
  const bool covers = (shares.array() >= 0).all() || (shares.array() <= 0).all();
  return covers && from.row(2).dot(shares) * shares.sum() < 0;
}

}  // namespace

Image<float> publishedImage(const MatFrame& mat, const PublishedFrame& frame, std::optional<double> massKg) {
  constexpr double kGravityMPerS2 = 9.81;
  const Image<float> image = onPressureGrid(mat, frame);
  if (!massKg) {
    if (!mat.kpaPerValue) throw Error("the mat is not calibrated, and the person's mass is not known");
    return image * (*mat.kpaPerValue / kpaPerStatedMmHg(frame));
  }
  if (!(image.sum() > 0)) throw Error("the mat bears no load");
  return image *
         static_cast<float>(kGravityMPerS2 * *massKg / (image.sum() * kStatedCellAreaM2) / (1000 * kKpaPerMmHg));
}

MatFrame inferredMat(const Image<float>& imageMmHg, const PublishedFrame& frame) {
  return {imageMmHg.max(0) * kpaPerStatedMmHg(frame), 1, std::nullopt, frame.pressureGrid(), PressureSource::Inferred};
}

Eigen::VectorXf pressureByRays(const Eigen::Matrix3Xf& verticesInBed, const Eigen::Matrix3Xi& faces,
                               const Image<float>& image) {
  const Eigen::Matrix3Xf areas = vertexAreasM2(verticesInBed, faces);
  Eigen::VectorXf pressure = Eigen::VectorXf::Zero(verticesInBed.cols());
  Eigen::Array2Xi cells(2, verticesInBed.cols());
  std::vector<std::vector<int>> loadedIn(image.size());
  const Eigen::Array2i lastCell(kMapColumns - 1, kMapRows - 1);
  for (int v = 0; v < verticesInBed.cols(); ++v) {
    const Eigen::Array2i cell = cells.col(v) = cellUnder(verticesInBed.col(v));
    if (areas(2, v) >= 0 || (cell < 0 || cell > lastCell).any()) continue;
    pressure[v] = image(cell.y(), cell.x());
    if (pressure[v] != 0) loadedIn[cell.y() * kMapColumns + cell.x()].push_back(v);
  }
  for (const auto& face : faces.colwise()) {
    Eigen::Matrix3f corners;
    corners << verticesInBed.col(face[0]), verticesInBed.col(face[1]), verticesInBed.col(face[2]);
    const Eigen::Array2i low = cells.col(face[0]).min(cells.col(face[1])).min(cells.col(face[2])).max(0);
    const Eigen::Array2i high = cells.col(face[0]).max(cells.col(face[1])).max(cells.col(face[2])).min(lastCell);
    for (int row = low.y(); row <= high.y(); ++row) {
      for (int column = low.x(); column <= high.x(); ++column) {
        for (const int v : loadedIn[row * kMapColumns + column]) {
          if ((face.array() != v).all() && liesBelow(corners, verticesInBed.col(v))) pressure[v] = 0;
        }
      }
    }
  }
  return pressure;
}

}  // namespace repose
