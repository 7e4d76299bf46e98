#include "datasets/slp_layout.h"

#include <Eigen/Geometry>
#include <format>

#include "datasets/names.h"

namespace repose::slp {
namespace {

bool holdsPictures(Stream stream) { return stream == Stream::Colour || stream == Stream::Infrared; }
std::string_view framePrefix(Stream stream) { return holdsPictures(stream) ? "image_" : ""; }
std::string_view frameSuffix(Stream stream) { return holdsPictures(stream) ? ".png" : ".npy"; }
std::string_view cameraName(Camera camera) { return std::array{"depth", "RGB", "IR"}[static_cast<int>(camera)]; }

Eigen::Matrix3d matFromRayAbout(const Eigen::Vector2d& centreCell, double pixelsPerCell) {
  Eigen::Matrix3d matrix = Eigen::Matrix3d::Identity();
  matrix(0, 0) = matrix(1, 1) = kDepthFocalPx / pixelsPerCell;
  matrix.col(2) = centreCell.homogeneous();
  return matrix;
}

}  // namespace

std::string subjectFolderName(int number) { return std::format("{:05}", number); }

std::string_view streamFolderName(Stream stream) {
  return std::array{"depthRaw", "PMarray", "RGB", "IR", "IRraw"}[static_cast<int>(stream)];
}

std::filesystem::path frameFile(Stream stream, Cover cover, int pose) {
  return std::format("{}/{}/{}{:06}{}", streamFolderName(stream), coverName(cover), framePrefix(stream), pose,
                     frameSuffix(stream));
}

std::optional<int> poseOfFrame(Stream stream, std::string_view fileName) {
  return numberInName(fileName, framePrefix(stream), 6, frameSuffix(stream));
}

std::string alignmentFile(Camera camera) { return std::format("align_PTr_{}.npy", cameraName(camera)); }

std::string marksFile(Camera camera) { return std::format("joints_gt_{}.mat", cameraName(camera)); }

Eigen::Vector2d depthPrincipalPoint() { return {208.1, 259.7}; }

Eigen::Vector2d typicalRectifiedCentre() { return {38.207363, 179.873}; }

double bedDistance(std::string_view lab) { return lab == kSimLab ? 2.264 : 2.101; }

Eigen::Matrix3d matFromRay(std::string_view lab, const Eigen::Matrix3d& matFromDepth) {
  const Eigen::Vector3d centre = matFromDepth * depthPrincipalPoint().homogeneous();
  // The published scale holds for danaLab's mat at danaLab's distance. simLab has neither, so its scale is the one
  // that leaves areas at the image's centre as the camera saw them.
  const double cellsPerSquarePixel = std::abs(matFromDepth.determinant() / std::pow(centre.z(), 3));
  return matFromRayAbout(centre.hnormalized(), lab == kSimLab ? 1 / std::sqrt(cellsPerSquarePixel) : kPixelsPerCell);
}

Eigen::Matrix3d matFromRay(const Projection& mat, double bedZ) {
  return mat.matrix() * Eigen::Vector3d(bedZ, bedZ, 1).asDiagonal();
}

Eigen::Matrix3d matFromRayAbove(const Eigen::Vector2d& cell) { return matFromRayAbout(cell, kPixelsPerCell); }

Eigen::Matrix3d typicalMatFromRay() { return matFromRayAbove(typicalRectifiedCentre() / kPixelsPerCell); }

Eigen::Vector2d rectifiedCentre(const Eigen::Matrix3d& matFromRay) {
  return matFromRay.col(2).head<2>() * kDepthFocalPx / matFromRay(0, 0);
}

Projection cameraProjection(const Eigen::Matrix3d& matFromRay, const Eigen::Matrix3d& matFromPixel) {
  const Eigen::Matrix3d pixelFromRay = matFromPixel.inverse() * matFromRay;
  return Projection::perspective(pixelFromRay / pixelFromRay(2, 2));
}

Projection matProjection(const Eigen::Matrix3d& matFromRay, double bedZ) {
  return Projection::orthographic(matFromRay * Eigen::Vector3d(1 / bedZ, 1 / bedZ, 1).asDiagonal());
}

Eigen::Vector2d matCentre(const Eigen::Matrix3d& matFromRay, double bedZ) {
  return matProjection(matFromRay, bedZ).unproject({(kMatColumns - 1) / 2.0, (kMatRows - 1) / 2.0}, 0).head<2>();
}

Image<float> zPerAxisDepth(const Projection& camera, Eigen::Index rows, Eigen::Index columns) {
  const Eigen::RowVector3f z = (camera.matrix().inverse().row(2) * camera.matrix().row(2).norm()).cast<float>();
  const auto alongRow = Eigen::Array<float, 1, Eigen::Dynamic>::LinSpaced(columns, 0, columns - 1).eval();
  Image<float> ratios(rows, columns);
  for (Eigen::Index row = 0; row < rows; ++row) ratios.row(row) = z.x() * alongRow + (z.y() * row + z.z());
  return ratios;
}

}  // namespace repose::slp
