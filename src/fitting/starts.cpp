#include "fitting/starts.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "body/sitting.h"

namespace repose::fitting {
namespace {

constexpr double kSinkM = 0.04;
/// How far a joint of a typical pose tends to lie from its place in a person's own.
constexpr double kTrunkSpreadM = 0.06;
constexpr double kLimbEndSpreadM = 0.16;

double spreadOf(int markIndex) {
  const bool isTrunk = markIndex == mark::LeftHip || markIndex == mark::RightHip || markIndex == mark::Neck ||
                       markIndex == mark::LeftShoulder || markIndex == mark::RightShoulder;
  return isTrunk ? kTrunkSpreadM : kLimbEndSpreadM;
}

struct Match {
  Eigen::Vector2d from;
  Eigen::Vector2d to;
  double spreadM;
};

Eigen::Vector2d middleOfPerson(const Scene& scene) {
  const auto& view = scene.camera ? scene.camera : scene.mat;
  if (!view) return Eigen::Vector2d::Zero();
  const auto points = view->skinPoints(view->strideFor(kCoarse.pointSpacingM));
  Eigen::Vector4f sum = Eigen::Vector4f::Zero();
  for (const Eigen::Vector4f& point : points) sum += point;
  return sum.head<2>().cast<double>() / std::max(sum.w(), 1.0F);
}

/// The turn about the origin and the shift that bring the matches together, with a robust cost for what remains.
std::pair<Eigen::Isometry2d, double> align(const std::vector<Match>& matches) {
  const CauchyLoss loss{6, 2};
  Eigen::Isometry2d motion = Eigen::Isometry2d::Identity();
  const auto squaredMiss = [&](const Match& match) {
    return static_cast<float>(((motion * match.from - match.to) / match.spreadM).squaredNorm());
  };
  for (int round = 0; round < 3; ++round) {
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    for (const Match& match : matches) {
      const double weight = loss.weight(round == 0 ? 0 : squaredMiss(match)) / (match.spreadM * match.spreadM);
      moments +=
          weight * Eigen::Vector3d(match.from.homogeneous()) * Eigen::Vector3d(match.to.homogeneous()).transpose();
    }
    moments /= moments(2, 2);
    const Eigen::Vector2d from = moments.col(2).head<2>();
    const Eigen::Vector2d to = moments.row(2).head<2>();
    const Eigen::Matrix2d spread = moments.topLeftCorner<2, 2>() - from * to.transpose();
    // The small constant keeps the head up the image when the matches cannot tell.
    const Eigen::Rotation2Dd turn(std::atan2(spread(0, 1) - spread(1, 0), spread.trace() + 1e-3));
    motion = Eigen::Translation2d(to - turn * from) * turn;
  }
  double cost = 0;
  for (const Match& match : matches) cost += loss.cost(squaredMiss(match));
  return {motion, cost};
}

}  // namespace

Start placeOnPerson(const Scene& scene, const ShapedRig& person, const Parameters& pose, MarkSides sides) {
  Start start{pose, sides};
  start.pose.head<4>().setZero();
  BodyState body(person, 0, {});
  body.moveTo(start.pose);
  double below = 0;
  for (int ball = 0; ball < std::ssize(person.ballRadii); ++ball) {
    const Limb limb = limbOf(body.anchor(kFirstBallAnchor + ball).bones[0]);
    if (limb == Limb::Trunk)
      below = std::max<double>(below, body.position(kFirstBallAnchor + ball).z() + person.ballRadii[ball]);
  }
  const auto guessed = [&](int j) -> Eigen::Vector3d { return scene.guide->joints[j].front().position.cast<double>(); };
  const double pelvisZ =
      scene.guide != nullptr ? guessed(joint::Pelvis).z() : scene.bed.coefficients.z() + kSinkM - below;

  std::vector<Match> matches;
  for (int m = 0; m < kMarkCount; ++m) {
    if (!scene.keypoints[m]) continue;
    const Eigen::Vector4d at = body.position(markAnchor(markUnder(sides, m))).cast<double>();
    matches.push_back({at.head<2>(), scene.keypoints[m]->ray * (pelvisZ + at.z()), spreadOf(m)});
  }
  for (const Pin& pin : scene.pins) {
    matches.push_back({body.skeleton().positions.col(pin.joint).head<2>(), pin.position.head<2>(), kLimbEndSpreadM});
  }
  for (int m = 0; scene.guide != nullptr && m < mark::HeadTop; ++m) {
    matches.push_back(
        {body.skeleton().positions.col(kMarkJoint[m]).head<2>(), guessed(kMarkJoint[m]).head<2>(), spreadOf(m)});
  }
  if (matches.size() < 3) {
    matches.push_back({body.skeleton().positions.col(joint::Spine1).head<2>(), middleOfPerson(scene), kTrunkSpreadM});
  }
  const auto [motion, cost] = align(matches);
  start.pose.head<3>() << motion.translation(), pelvisZ;
  start.pose[kHeading] = -Eigen::Rotation2Dd(motion.linear()).angle();
  start.cost = cost;
  return start;
}

std::vector<Start> typicalStarts(const Scene& scene, const ShapedRig& person, std::optional<Posture> posture) {
  constexpr double kExchangedCost = 10;
  constexpr double kProneCost = 3;
  std::vector<Start> starts;
  for (const PosePrior::Component& component : PosePrior::resting().components) {
    if (posture && component.posture != *posture) continue;
    Pose typical = toPose(component.mean, Eigen::Vector3d::Zero());
    sitUp(typical, std::atan(scene.bed.raisedSlope));
    const Parameters pose = toParameters(typical, Eigen::Vector3d::Zero());
    for (const MarkSides sides :
         {MarkSides::AsGiven, MarkSides::LegsExchanged, MarkSides::ArmsExchanged, MarkSides::Exchanged}) {
      if (sides != MarkSides::AsGiven && scene.markCount() == 0) continue;
      starts.push_back(placeOnPerson(scene, person, pose, sides));
      if (sides != MarkSides::AsGiven) starts.back().cost += kExchangedCost;
      if (component.posture == Posture::Prone) starts.back().cost += kProneCost;
    }
  }
  std::ranges::stable_sort(starts, {}, &Start::cost);
  return starts;
}

}  // namespace repose::fitting
