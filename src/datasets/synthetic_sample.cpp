#include "datasets/synthetic_sample.h"

#include <Eigen/Geometry>
#include <random>

#include "datasets/bed_scene.h"
#include "datasets/resting_pose.h"
#include "datasets/slp_layout.h"

namespace repose {
namespace {

constexpr float kKpaPerMatValue = 0.075F;
constexpr float kMatSaturation = 255;

Projection pinhole(double focalPx, const Eigen::Vector2d& principalPoint) {
  return Projection::perspective((Eigen::Translation2d(principalPoint) * Eigen::Scaling(focalPx)).matrix());
}

/// A camera whose image is centred on the bed and a little longer than it.
Projection framingBed(int rows, int columns) {
  const double focalPx = rows * typicalBedCentre().z() / 2.3;
  return pinhole(focalPx, Eigen::Vector2d(columns - 1, rows - 1) / 2 - focalPx * typicalBedCentre().hnormalized());
}

Keypoints markJoints(const BodyModel& model, const PosedBody& body, const DepthFrame& depth, double noiseM,
                     std::mt19937& random) {
  Eigen::Index crown = 0;
  model.meanVertices.row(1).maxCoeff(&crown);
  std::normal_distribution<double> normal;
  Keypoints marks;
  for (int m = 0; m < kMarkCount; ++m) {
    Eigen::Vector3d place = body.joints.col(kMarkJoint[m]);
    if (m == mark::HeadTop) place = body.vertices.col(crown).cast<double>();
    const Eigen::Array2i pixel = depth.projection.project(place).array().round().cast<int>();
    const bool inView = (pixel >= 0).all() && pixel.x() < depth.zM.cols() && pixel.y() < depth.zM.rows();
    const bool occluded = !inView || place.z() - depth.zM(pixel.y(), pixel.x()) > 0.17;
    for (const int axis : {0, 1}) place(axis) += noiseM * normal(random);
    marks[m] = Keypoint{place.hnormalized(), occluded};
  }
  return marks;
}

}  // namespace

Sample synthesizeSample(const BodyModel& model, const Betas& betas, const Pose& pose, const SynthesisOptions& options) {
  const PosedBody body = model.posed(betas, pose);
  std::mt19937 random(options.seed);
  Sample sample;
  sample.id = options.id;
  sample.nominalBedZ = typicalBedCentre().z();

  BedScene scene(model, body.vertices, Cover::Uncovered);
  const Projection depthCamera = pinhole(slp::kDepthFocalPx, slp::depthPrincipalPoint());
  DepthFrame depth{scene.depth(depthCamera, 512, 424), depthCamera};
  sample.keypoints = markJoints(model, body, depth, options.markNoiseM, random);
  if (options.id.cover != Cover::Uncovered) {
    scene = BedScene(model, body.vertices, options.id.cover);
    depth.zM = scene.depth(depthCamera, 512, 424);
  }

  std::normal_distribution<float> normal;
  if (options.modalities.depth) {
    for (float& z : depth.zM.reshaped<Eigen::RowMajor>()) z += static_cast<float>(options.depthNoiseM) * normal(random);
    sample.depth = std::move(depth);
  }
  if (options.modalities.mat) {
    Image<float> values = blurred(mattressPressureKpa(body.vertices, model.faces), 1) / kKpaPerMatValue;
    for (float& value : values.reshaped<Eigen::RowMajor>()) value *= 1 + 0.05F * normal(random);
    sample.mat =
        MatFrame{values.round().max(0).min(kMatSaturation), kKpaPerMatValue, kMatSaturation, typicalMatProjection()};
  }
  if (options.modalities.colour) {
    const Projection camera = framingBed(768, 432);
    sample.colour = ColourFrame{scene.colour(camera, 768, 432), camera};
  }
  if (options.modalities.infrared) {
    const Projection camera = framingBed(160, 120);
    sample.infrared = ColourFrame{scene.infrared(camera, 160, 120), camera};
  }
  return sample;
}

}  // namespace repose
