#include "jobs/export/coco.h"

#include <Eigen/Geometry>
#include <nlohmann/json.hpp>

#include "body/face_landmarks.h"
#include "body/rasterizer.h"
#include "core/error.h"
#include "formats/png.h"

namespace repose {
namespace {

constexpr std::array<int, 12> kLimbMarks = {mark::LeftShoulder, mark::RightShoulder, mark::LeftElbow, mark::RightElbow,
                                            mark::LeftWrist,    mark::RightWrist,    mark::LeftHip,   mark::RightHip,
                                            mark::LeftKnee,     mark::RightKnee,     mark::LeftAnkle, mark::RightAnkle};
constexpr double kHidden = 1;
constexpr double kVisible = 2;

/// As the uncovered body would be seen.
CocoImage projected(const ExportItem& item, const Projection& camera, const Eigen::Vector2i& size) {
  // A coarse image is enough to measure the area and to tell what is hidden.
  constexpr double kCoarseness = 4;
  const Projection coarse =
      Projection::perspective(Eigen::Vector3d(1 / kCoarseness, 1 / kCoarseness, 1).asDiagonal() * camera.matrix());
  const PosedBody body = item.body();
  const MeshRaster raster =
      rasterize(body.vertices, item.model->faces, coarse, static_cast<int>(size.y() / kCoarseness) + 1,
                static_cast<int>(size.x() / kCoarseness) + 1);
  const Eigen::Array2d last = size.array().cast<double>() - 1;
  const auto keypoint = [&](const Eigen::Vector3d& point, double depthUnderSkinM, bool markedHidden) {
    const Eigen::Array2d pixel = camera.project(point);
    if (!((pixel >= 0).all() && (pixel <= last).all())) return Eigen::Vector3d(0, 0, 0);
    const float frontZ = raster.z(static_cast<int>(pixel.y() / kCoarseness), static_cast<int>(pixel.x() / kCoarseness));
    return Eigen::Vector3d(pixel.x(), pixel.y(),
                           markedHidden || point.z() - frontZ > depthUnderSkinM ? kHidden : kVisible);
  };

  CocoImage image{{}, size, {}, {}, kCoarseness * kCoarseness * static_cast<double>((raster.face >= 0).count())};
  const FaceLandmarks face = findFaceLandmarks(*item.model);
  int column = 0;
  for (const int vertex : {face.nose, face.leftEye, face.rightEye, face.leftEar, face.rightEar}) {
    image.keypoints.col(column++) = keypoint(body.vertices.col(vertex).cast<double>(), 0.05, false);
  }
  const Keypoints marks = item.marks();
  for (const int m : kLimbMarks) {
    // Whoever marked the image knew best. Without a mark, a joint is hidden if it lies deeper than in any limb.
    image.keypoints.col(column++) =
        keypoint(body.joints.col(kMarkJoint[m]), marks[m] ? INFINITY : 0.15, marks[m] && marks[m]->occluded);
  }
  Eigen::AlignedBox2d box;
  for (const auto& vertex : body.vertices.colwise()) {
    box.extend(camera.project(vertex.cast<double>()).array().max(0).min(last).matrix());
  }
  image.box << box.min(), box.sizes();
  return image;
}

double rounded(double value) { return std::round(100 * value) / 100; }

}  // namespace

std::vector<CocoImage> cocoImages(const ExportItem& item) {
  std::vector<CocoImage> images;
  std::optional<CocoImage> bare;
  for (const Cover cover : item.covers) {
    const std::filesystem::path file = item.tree->fileOf({item.id, cover}, slp::Stream::Colour);
    const auto& camera = item.subject->camera(slp::Camera::Colour);
    if (!camera)
      throw FileError(file, "it cannot be placed without a sound {}", slp::alignmentFile(slp::Camera::Colour));
    const Eigen::Vector2i size = readPngSize(file);
    if (!bare || bare->size != size) bare = projected(item, *camera, size);
    CocoImage& image = images.emplace_back(*bare);
    image.fileName = file.lexically_relative(item.tree->root).generic_string();
    if (cover != Cover::Uncovered) {
      auto limbs = image.keypoints.row(2).tail<kLimbMarks.size()>();
      limbs = limbs.cwiseMin(kHidden);
    }
  }
  return images;
}

std::string cocoFile(std::span<const CocoImage> images) {
  using Json = nlohmann::ordered_json;
  std::vector<std::string_view> names = {"nose", "left_eye", "right_eye", "left_ear", "right_ear"};
  for (const int m : kLimbMarks) names.push_back(kJointNames[kMarkJoint[m]]);
  const std::vector<std::array<int, 2>> skeleton = {{16, 14}, {14, 12}, {17, 15}, {15, 13}, {12, 13}, {6, 12}, {7, 13},
                                                    {6, 7},   {6, 8},   {7, 9},   {8, 10},  {9, 11},  {2, 3},  {1, 2},
                                                    {1, 3},   {2, 4},   {3, 5},   {4, 6},   {5, 7}};
  Json pictures = Json::array();
  Json annotations = Json::array();
  for (const CocoImage& image : images) {
    const std::size_t id = pictures.size() + 1;
    pictures.push_back(
        {{"id", id}, {"file_name", image.fileName}, {"width", image.size.x()}, {"height", image.size.y()}});
    Json keypoints = Json::array();
    for (const auto& point : image.keypoints.colwise()) {
      keypoints.insert(keypoints.end(), {rounded(point.x()), rounded(point.y()), static_cast<int>(point.z())});
    }
    annotations.push_back(
        {{"id", id},
         {"image_id", id},
         {"category_id", 1},
         {"keypoints", std::move(keypoints)},
         {"num_keypoints", (image.keypoints.row(2).array() > 0).count()},
         {"bbox", {rounded(image.box[0]), rounded(image.box[1]), rounded(image.box[2]), rounded(image.box[3])}},
         {"area", image.area},
         {"iscrowd", 0}});
  }
  const Json person = {
      {"id", 1}, {"name", "person"}, {"supercategory", "person"}, {"keypoints", names}, {"skeleton", skeleton}};
  const Json file = {{"info", {{"description", "Projections of body models fitted by Repose"}}},
                     {"licenses", Json::array()},
                     {"images", std::move(pictures)},
                     {"annotations", std::move(annotations)},
                     {"categories", Json::array({person})}};
  return file.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace repose
