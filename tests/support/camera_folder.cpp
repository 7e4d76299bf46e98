#include "support/camera_folder.h"

#include <Eigen/Geometry>
#include <QImage>

#include "datasets/frames.h"
#include "datasets/slp_layout.h"
#include "formats/files.h"

namespace repose::test {
namespace fs = std::filesystem;

CameraView::CameraView(const SimulatedPose& pose) {
  const auto& [zM, projection] = *pose.samples.front().depth;
  const Eigen::Matrix3d& matrix = projection.matrix();
  const Eigen::Vector3d axis = matrix.row(2);
  const auto across = [&](int row) { return axis.cross(matrix.row(row).transpose()).cross(axis).normalized().eval(); };
  bed.worldFromCamera << across(0), across(1), axis;
  bed.centre = pose.bedInWorld;
  bed.sizeM = {1, 2.1};
  pixelFromCamera = matrix * bed.worldFromCamera;
  depthM = (zM / slp::zPerAxisDepth(projection, zM.rows(), zM.cols())).max(0);
}

void CameraView::addWall(int axis, double atM) {
  const Eigen::Matrix3d rayFromPixel = bed.worldFromCamera * pixelFromCamera.inverse();
  for (Eigen::Index row = 0; row < depthM.rows(); ++row) {
    for (Eigen::Index column = 0; column < depthM.cols(); ++column) {
      const auto wallM = static_cast<float>(atM / rayFromPixel.row(axis).dot(Eigen::Vector3d(column, row, 1)));
      if (wallM > 0) depthM(row, column) = std::min(depthM(row, column), wallM);
    }
  }
}

void CameraView::writeFrame(const fs::path& file) const {
  const Image<std::uint16_t> millimetres = wholeMillimetres(depthM);
  create_directories(file.parent_path());
  QImage(reinterpret_cast<const uchar*>(millimetres.data()), static_cast<int>(depthM.cols()),
         static_cast<int>(depthM.rows()), 2 * depthM.cols(), QImage::Format_Grayscale16)
      .save(QString::fromStdString(file.string()));
}

void CameraView::writeIntrinsics(const fs::path& file) const {
  writeFile(file, std::format(R"({{"fx": {}, "fy": {}, "cx": {}, "cy": {}}})", pixelFromCamera(0, 0),
                              pixelFromCamera(1, 1), pixelFromCamera(0, 2), pixelFromCamera(1, 2)));
}

SimulationSettings cameraSettings(Range heightMm, Range tiltDeg) {
  SimulationSettings settings;
  settings.bed.widthMm = 1000;
  settings.bed.lengthMm = 2100;
  settings.camera.rows = 288;
  settings.camera.columns = 320;
  settings.camera.focalPx = 210;
  settings.camera.heightMm = heightMm;
  settings.camera.tiltDeg = tiltDeg;
  settings.camera.turnDeg = 180;
  return settings;
}

SimulationRequest depthUnder(Cover cover) {
  return {.covers = {cover}, .modalities = {.mat = false, .colour = false, .infrared = false}};
}

CameraView writeCameraFolder(const fs::path& folder, int frames) {
  const Simulator simulator(cameraSettings(2000, 25), {}, 3);
  std::vector<CameraView> views;
  for (int frame = 0; frame < frames; ++frame) {
    views.emplace_back(simulator.simulate(frame, depthUnder(Cover::Blanket)))
        .writeFrame(folder / "depth" / std::format("frame{}.png", frame + 1));
  }
  views.front().writeIntrinsics(folder / "intrinsics.json");
  return views.front();
}

}  // namespace repose::test
