#include "jobs/camera_facts.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "datasets/camera/camera_recording.h"

namespace repose {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value, int decimals) {
  return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals);
}

Json listOf(const Eigen::VectorXd& values, int decimals) {
  Json list = Json::array();
  for (const double value : values) list.push_back(rounded(value, decimals));
  return list;
}

}  // namespace

Json cameraFacts(const CameraRecording& recording) {
  const CameraRecording::Files& files = recording.files();
  const Eigen::Matrix3d& matrix = files.intrinsics.pixelFromCamera;
  Json facts = {{"intrinsics",
                 {{"file", files.intrinsics.file.filename().string()},
                  {"width", files.imageSize.x()},
                  {"height", files.imageSize.y()},
                  {"fx", matrix(0, 0)},
                  {"fy", matrix(1, 1)},
                  {"cx", matrix(0, 2)},
                  {"cy", matrix(1, 2)}}}};
  if (const auto scale = files.intrinsics.metresPerValue) facts["intrinsics"]["depth_scale"] = *scale;
  const std::optional<BedPlace>& bed = recording.bed();
  if (!bed) return facts;
  facts["bed"] = {{"placed_by", bed->corrected ? "corners" : "depth"},
                  {"size_m", listOf(bed->sizeM, 2)},
                  {"centre_m", listOf(bed->centre, 3)},
                  {"camera_tilt_deg", rounded(bed->tiltDeg(), 1)}};
  Eigen::Matrix<double, 2, 4> corners;
  for (int index = 0; const Eigen::Vector2d& pixel : bed->corners(matrix)) corners.col(index++) = pixel;
  facts["bed_corners"] = {{"head", listOf(corners.leftCols<2>().reshaped(), 0)},
                          {"foot", listOf(corners.rightCols<2>().reshaped(), 0)}};
  for (const auto row : bed->worldFromCamera.rowwise()) facts["world_axes"].push_back(listOf(row.transpose(), 6));
  return facts;
}

}  // namespace repose
