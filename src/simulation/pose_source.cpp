#include "simulation/pose_source.h"

#include <Eigen/Cholesky>
#include <numbers>

#include "body/body_library.h"
#include "fitting/joint_limits.h"
#include "fitting/pose_prior.h"

namespace repose {
namespace {

using namespace joint;
using fitting::Parameters;
using fitting::PosePrior;

Parameters parametersOf(const Pose& pose) { return fitting::toParameters(pose, Eigen::Vector3d::Zero()); }
Pose poseOf(const Parameters& parameters) { return fitting::toPose(parameters, Eigen::Vector3d::Zero()); }

Parameters drawFromPrior(Posture posture, double spread, Random& random) {
  const PosePrior::Component* chosen = nullptr;
  double shares = 0;
  for (const PosePrior::Component& component : PosePrior::resting().components) {
    if (component.posture != posture) continue;
    shares += component.share;
    if (random.chance(component.share / shares)) chosen = &component;
  }
  // What the prior does not judge has no precision, and stays at its mean.
  const Parameters judged = (chosen->precision.diagonal().array() > 0).cast<double>();
  fitting::ParameterMatrix precision = chosen->precision;
  precision.diagonal().array() += 1 - judged.array();
  const Parameters noise = Parameters::NullaryExpr([&] { return random.normal(); }).cwiseProduct(judged);
  // The prior is made wider than the poses that it was learned from, so that the fitter accepts odd ones.
  constexpr double kNarrowing = 0.75;
  return chosen->mean + kNarrowing * spread * precision.llt().matrixU().solve(noise);
}

/// BodyPressure's noise, on the joints that it varies.
Parameters drawAround(const Pose& example, double spread, Random& random) {
  const double deviation = spread * std::numbers::pi / 12;
  Parameters parameters = parametersOf(example);
  parameters[fitting::kRoll] += deviation * random.normal();
  for (const int left : {LeftHip, LeftKnee, LeftCollar, LeftShoulder, LeftElbow}) {
    for (const int j : {left, kJointMirror[left]}) {
      for (double& angle : parameters.segment<3>(fitting::firstParameterOf(j))) angle += deviation * random.normal();
    }
  }
  return parameters;
}

/// Whether arms and legs lie nearly in the plane of the trunk, as they must for someone face down.
bool liesFlat(Pose pose) {
  constexpr double kInFrontM = 0.1;
  pose.rotations.col(Pelvis).setZero();
  const JointVectors joints = poseSkeleton(builtInBody(Sex::Female)->meanJoints, pose).positions;
  return std::ranges::all_of(std::array{LeftKnee, RightKnee, LeftElbow, RightElbow, LeftWrist, RightWrist},
                             [&](int j) { return joints(2, j) - joints(2, Pelvis) < kInFrontM; });
}

}  // namespace

PoseSource::PoseSource(const std::vector<Pose>& examples, double spread) : spread_(spread) {
  for (const Pose& pose : examples) examples_[static_cast<int>(postureOf(pose))].push_back(pose);
}

Pose PoseSource::draw(Posture posture, int refused, Random& random) const {
  constexpr double kRefusalsToUsualSpread = 200;
  constexpr int kRefusalsToPrior = 300;
  const std::vector<Pose>& examples = examples_[static_cast<int>(posture)];
  const bool fromPrior = examples.empty() || refused >= kRefusalsToPrior;
  if (fromPrior && posture == Posture::Prone) return drawProne(refused, random);
  const double spread = std::max(spread_, std::min(refused / kRefusalsToUsualSpread, 1.0));
  Parameters parameters = fromPrior
                              ? drawFromPrior(posture, spread, random)
                              : drawAround(examples[random.wholeWithin({0, examples.size() - 1.0})], spread, random);
  parameters.head<fitting::kPitch>().setZero();
  Pose pose = poseOf(parameters);
  pose.rotations = pose.rotations.cwiseMax(jointLimits().lower).cwiseMin(jointLimits().upper);
  return pose;
}

// No real poses are face down. A supine pose with its limbs flat is turned over, with the face to one side.
Pose PoseSource::drawProne(int refused, Random& random) const {
  constexpr int kMostTries = 200;
  Pose pose = draw(Posture::Supine, refused, random);
  for (int tries = 1; tries < kMostTries && !liesFlat(pose); ++tries) pose = draw(Posture::Supine, refused, random);
  const double side = random.chance(0.5) ? 1 : -1;
  for (const int j : {Neck, Head}) pose.rotations.col(j) << -0.1, side * random.within({0.5, 0.7}), 0;
  for (const int j : {LeftAnkle, RightAnkle}) pose.rotations(0, j) = random.within({0.7, 1.1});
  return withRoll(pose, std::numbers::pi + spread_ * random.around(0.2));
}

double rollOf(const Pose& pose) { return parametersOf(pose)[fitting::kRoll]; }

Pose withRoll(const Pose& pose, double roll) {
  Parameters parameters = parametersOf(pose);
  parameters[fitting::kRoll] = roll;
  return poseOf(parameters);
}

}  // namespace repose
