#include "simulation/camera.h"

#include <Eigen/Geometry>
#include <cmath>
#include <functional>
#include <numbers>
#include <ranges>
#include <utility>

#include "datasets/slp_layout.h"
#include "simulation/photograph.h"
#include "simulation/room.h"
#include "simulation/surfaces.h"

namespace repose {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr int kSlpDepthRows = 512;
constexpr int kSlpDepthColumns = 424;
constexpr int kInfraredRows = 160;
constexpr int kInfraredColumns = 120;

enum Branch : std::uint64_t { Marks, Depth, Light, Photograph, Warmth, Infrared };

/// A mark is hidden if the surface in front of it is further from it than its own limb's skin can be.
constexpr std::array<double, kMarkCount> kMostFleshM = {0.09, 0.11, 0.19, 0.19, 0.11, 0.09, 0.06,
                                                        0.08, 0.12, 0.12, 0.08, 0.06, 0.14, 0.25};

Keypoints markJoints(const BodyModel& model, const PosedBody& body, const Eigen::Vector3d& bedInWorld,
                     const Image<float>& seenZ, const Projection& camera, double noiseM, Random random) {
  Eigen::Index crown = 0;
  model.meanVertices.row(1).maxCoeff(&crown);
  Keypoints marks;
  for (int m = 0; m < kMarkCount; ++m) {
    Eigen::Vector3d place = body.joints.col(kMarkJoint[m]);
    if (m == mark::HeadTop) place = body.vertices.col(crown).cast<double>();
    place += bedInWorld;
    const Eigen::Array2i pixel = camera.project(place).array().round().cast<int>();
    const bool inView = (pixel >= 0).all() && pixel.x() < seenZ.cols() && pixel.y() < seenZ.rows();
    const bool occluded = !inView || place.norm() * (1 - seenZ(pixel.y(), pixel.x()) / place.z()) > kMostFleshM[m];
    for (const int axis : {0, 1}) place(axis) += noiseM * random.normal();
    marks[m] = Keypoint{place.hnormalized(), occluded};
  }
  return marks;
}

}  // namespace

Cameras::Cameras(const SimulationSettings::Camera& settings, Random random) : room_(random.branch(0)) {
  const auto heading = [&] {
    return Eigen::AngleAxisd(random.around(std::numbers::pi), Eigen::Vector3d::UnitZ()) * Eigen::Vector3d::UnitX();
  };
  const Eigen::Vector3d tiltAxis = heading();
  const double tilt = random.within(settings.tiltDeg) * kDegree;
  const double turn = random.around(random.within(settings.turnDeg)) * kDegree;
  const Eigen::Matrix3d cameraFromWorld =
      (Eigen::AngleAxisd(turn, Eigen::Vector3d::UnitZ()) * Eigen::AngleAxisd(tilt, tiltAxis)).matrix();
  Eigen::Vector3d aim = heading();
  aim *= std::sqrt(random.uniform());
  aim *= random.within(settings.shiftMm) / 1000;
  const double heightM = random.within(settings.heightMm) / 1000;
  bedInWorld_ = cameraFromWorld.row(2).transpose() / cameraFromWorld(2, 2) * heightM - aim;

  const int rows = random.wholeWithin(settings.rows);
  const int columns = random.wholeWithin(settings.columns);
  const double focalPx = random.within(settings.focalPx);
  const Eigen::Array2d principalShare =
      (slp::depthPrincipalPoint().array() + 0.5) / Eigen::Array2d(kSlpDepthColumns, kSlpDepthRows);
  const auto lens = [&](int lensRows, int lensColumns, double scale) -> Lens {
    const Eigen::Vector2d principalPoint = principalShare * Eigen::Array2d(lensColumns, lensRows) - 0.5;
    const Eigen::Affine2d intrinsics = Eigen::Translation2d(principalPoint) * Eigen::Scaling(scale * focalPx);
    return {Projection::perspective(intrinsics.matrix() * cameraFromWorld), lensRows, lensColumns};
  };
  const double scale = random.within(settings.colourScale);
  depth_ = lens(rows, columns, 1);
  colour_ = lens(static_cast<int>(std::lround(scale * rows)), static_cast<int>(std::lround(scale * columns)), scale);
  infrared_ =
      lens(kInfraredRows, kInfraredColumns, std::min(1.0 * kInfraredRows / rows, 1.0 * kInfraredColumns / columns));

  faults_ = {.noiseM = static_cast<float>(random.within(settings.noiseMm) / 1000),
             .holeShare = static_cast<float>(random.within(settings.holeShare)),
             .flyingShare = static_cast<float>(random.within(settings.flyingShare))};
  markNoiseM_ = random.within(settings.markNoiseMm) / 1000;
}

Eigen::Vector3d Cameras::bedInWorld() const { return bedInWorld_; }

std::vector<Sample> Cameras::record(const BodyModel& model, const PosedBody& body, const PaintedMesh& person,
                                    const PaintedMesh& bedding, std::span<const CoverMesh> covers, float floorZ,
                                    Modalities modalities, Random random) const {
  const Eigen::Vector3f offset = bedInWorld_.cast<float>();
  const PaintedMesh room = furnishRoom(footprint(bedding).merged(footprint(person)), floorZ, room_);
  const auto draw = [&](DepthBuffer& scene, const PaintedMesh& mesh, const auto& paint) {
    scene.draw(mesh.vertices.colwise() + offset, mesh.faces, std::invoke(paint, mesh));
  };
  const auto uncovered = [&](const Lens& lens, const auto& paint) {
    DepthBuffer scene(lens.projection, lens.rows, lens.columns);
    for (const PaintedMesh* mesh : {&person, &bedding, &room}) draw(scene, *mesh, paint);
    return scene;
  };
  std::vector<Sample> samples(covers.size());
  const auto underEachCover = [&](const DepthBuffer& bare, const auto& paint, Branch branch, const auto& expose) {
    for (const auto& [sample, cover] : std::views::zip(samples, covers)) {
      std::optional<DepthBuffer> covered;
      if (cover.cloth) draw(covered.emplace(bare), *cover.cloth, paint);
      expose(sample, covered ? *covered : bare, random.branch(branch).branch(std::to_underlying(cover.cover)));
    }
  };

  const DepthBuffer bare = uncovered(depth_, &PaintedMesh::colours);
  const Keypoints marks =
      markJoints(model, body, bedInWorld_, bare.z(0), depth_.projection, markNoiseM_, random.branch(Marks));
  for (const auto& [sample, cover] : std::views::zip(samples, covers)) {
    sample.id.cover = cover.cover;
    sample.keypoints = marks;
    sample.nominalBedZ = bedInWorld_.z();
    sample.bedCentre = bedInWorld_.head<2>();
  }
  if (modalities.depth) {
    underEachCover(bare, &PaintedMesh::colours, Depth, [&](Sample& sample, const DepthBuffer& scene, Random noise) {
      sample.depth = {senseDepth(scene, faults_, noise), depth_.projection};
    });
  }
  if (modalities.colour) {
    const Lighting lighting(random.branch(Light));
    const auto shade = [&](const PaintedMesh& mesh) { return lighting.shade(mesh, -offset); };
    underEachCover(uncovered(colour_, shade), shade, Photograph,
                   [&](Sample& sample, const DepthBuffer& scene, Random noise) {
                     sample.colour = {photograph(scene, lighting, noise), colour_.projection};
                   });
  }
  if (modalities.infrared) {
    Random warmth = random.branch(Warmth);
    const double roomCelsius = warmth.within({21, 25});
    const double skinCelsius = warmth.within({33, 35.5});
    underEachCover(uncovered(infrared_, warmthAsGrey), warmthAsGrey, Infrared,
                   [&](Sample& sample, const DepthBuffer& scene, Random noise) {
                     sample.infrared = {thermograph(scene, roomCelsius, skinCelsius, noise), infrared_.projection};
                   });
  }
  return samples;
}

}  // namespace repose
