#include "simulation/arrangement.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

#include "body/sitting.h"

namespace repose {
namespace {

using namespace joint;

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// Pushes a wedge under the back until it bears on it.
void addWedgeBehind(const PhysicalBody& person, const PosedBody& body, const Arrangement& arrangement, Random& random,
                    Bed& bed) {
  constexpr double kTrunkSinksM = 0.04;
  const double pushedInM = random.within({0.03, 0.08});
  // With the head up the image, the back of someone on their left side faces -x.
  const double behind = arrangement.posture == Posture::Left ? -1 : 1;
  const double slope = std::tan(arrangement.wedgeDeg * kRadiansPerDegree);
  double lowestZ = -1e9;
  double reach = -1e9;
  for (int v = 0; v < body.vertices.cols(); ++v) {
    if (limbOf(person.segmentOfVertex[v]) != Limb::Trunk) continue;
    lowestZ = std::max<double>(lowestZ, body.vertices(2, v));
    reach = std::max(reach, behind * body.vertices(0, v) + body.vertices(2, v) / slope);
  }
  const double edge = reach - (lowestZ - kTrunkSinksM) / slope - pushedInM * std::hypot(1, 1 / slope);
  const double widthM = random.within({0.32, 0.6});
  const double fromY = body.joints(1, Neck) + random.within({0, 0.15});
  bed.addWedge(behind * edge, behind * slope, widthM, fromY, body.joints(1, Pelvis) + random.within({0.1, 0.55}));
}

}  // namespace

Arrangement::Arrangement(const SimulationSettings& settings, Random random) {
  const SimulationSettings::Poses& poses = settings.poses;
  const std::array shares = {poses.supineShare.low, poses.leftShare.low, poses.rightShare.low, poses.proneShare.low};
  double sum = 0;
  for (int p = 0; p < std::ssize(shares); ++p) {
    sum += shares[p];
    if (random.uniform() * sum < shares[p]) posture = static_cast<Posture>(p);
  }
  const auto sometimes = [&](bool suits, const Range& share, const Range& amount) {
    const double drawn = random.within(amount);
    return random.chance(share.low) && suits ? drawn : 0;
  };
  const SimulationSettings::Bed& bed = settings.bed;
  raiseDeg = sometimes(posture == Posture::Supine, bed.raisedShare, bed.raiseDeg);
  wedgeDeg = sometimes(posture == Posture::Left || posture == Posture::Right, bed.wedgeShare, bed.wedgeDeg);
  // A thick pillow would wrench a neck that is face down, and push a head that is nearly upright onto the chest.
  pillowM = sometimes(true, bed.pillowShare, bed.pillowMm) / (posture == Posture::Prone || raiseDeg > 40 ? 2000 : 1000);
  kneePillowM = sometimes(posture == Posture::Supine, bed.kneePillowShare, bed.pillowMm) / 1000;
}

Pose Arrangement::drawPose(const PoseSource& source, int refused, Random& random) const {
  // On a shallow wedge the limbs lie as they do for someone supine.
  const bool mostlySupine = wedgeDeg > 0 && random.within({25, 55}) > wedgeDeg;
  const Pose pose = source.draw(mostlySupine ? Posture::Supine : posture, refused, random);
  return wedgeDeg > 0 ? withRoll(pose, (posture == Posture::Left ? 1 : -1) * wedgeDeg * kRadiansPerDegree) : pose;
}

bool Arrangement::isPromising(const Pose& pose, const JointVectors& restJoints) const {
  constexpr double kRollMargin = 24 * kRadiansPerDegree;
  constexpr double kDeepestM = 0.12;
  constexpr double kProppedUpM = 0.12;
  constexpr double kTrunkReachM = 0.15;
  if (wedgeDeg == 0 && !(describes(withRoll(pose, rollOf(pose) - kRollMargin)) &&
                         describes(withRoll(pose, rollOf(pose) + kRollMargin)))) {
    return false;
  }
  const JointVectors joints = poseSkeleton(restJoints, pose).positions;
  const double lowestZ =
      std::max({joints(2, LeftHip), joints(2, RightHip), joints(2, LeftShoulder), joints(2, RightShoulder)});
  if (joints.row(2).maxCoeff() > lowestZ + kDeepestM) return false;
  // Someone who is already propped up would fold over on a raised bed.
  if (raiseDeg > 0 && joints(2, Pelvis) - joints(2, Head) > kProppedUpM) return false;
  for (const int end : {LeftWrist, RightWrist, LeftHand, RightHand, LeftAnkle, RightAnkle}) {
    for (const int trunk : {Pelvis, Spine1, Spine2, Spine3}) {
      const Eigen::Vector3d offset = joints.col(end) - joints.col(trunk);
      if (offset.z() > 0 && offset.head<2>().norm() < kTrunkReachM) return false;
    }
  }
  return true;
}

bool Arrangement::describes(const Pose& pose) const {
  if (wedgeDeg == 0) return postureOf(pose) == posture;
  const double rollDeg = (posture == Posture::Left ? 1 : -1) * rollOf(pose) / kRadiansPerDegree;
  return rollDeg > wedgeDeg / 2 && rollDeg < wedgeDeg + 35;
}

std::optional<Pose> putToBed(const PhysicalBody& person, Pose pose, const Arrangement& arrangement,
                             const SimulationSettings::Poses& settings, Random& random, Bed& bed) {
  constexpr double kOverhangM = 0.01;
  turnJoint(pose, Pelvis, {0, 0, random.around(settings.turnDeg.low * kRadiansPerDegree)});
  PosedBody body = person.model.posed(person.betas, pose);
  const Eigen::Vector3d low = body.vertices.rowwise().minCoeff().cast<double>();
  const Eigen::Vector3d high = body.vertices.rowwise().maxCoeff().cast<double>();
  const Eigen::Array2d roomM = (bed.sizeM() - (high - low).head<2>()).array() / 2 + kOverhangM;
  // The feet of someone taller than the bed hang over its end.
  if (roomM.x() < 0 || roomM.y() < -0.1) return std::nullopt;
  Eigen::Vector3d shift = -(low + high) / 2;
  for (const int axis : {0, 1}) shift[axis] += random.around(std::clamp(roomM[axis], 0.0, settings.shiftMm.low / 1000));
  // People slide down a raised bed, so that it bends under their waist.
  const double slidM = arrangement.raiseDeg > 0 ? random.within({0.05, 0.25}) : 0;
  shift.y() = std::min(shift.y() + slidM, roomM.y() - (low.y() + high.y()) / 2) + 2 * std::max(-roomM.y(), 0.0);
  shift.z() = -0.1 - body.joints(2, Pelvis);
  pose.translation += shift;
  body.vertices.colwise() += shift.cast<float>();
  body.joints.colwise() += shift;

  if (arrangement.wedgeDeg > 0) addWedgeBehind(person, body, arrangement, random, bed);
  if (arrangement.pillowM > 0) addHeadPillow(body.joints, arrangement.pillowM, random, bed);
  if (arrangement.kneePillowM > 0) {
    const Eigen::Vector2d knees = (body.joints.col(LeftKnee) + body.joints.col(RightKnee)).head<2>() / 2;
    bed.addPillow(knees + Eigen::Vector2d(0, random.within({0, 0.1})), {0.7, 0.4}, arrangement.kneePillowM,
                  random.within({5, 12}));
  }
  if (arrangement.raiseDeg > 0) {
    bed.bend = {arrangement.raiseDeg * kRadiansPerDegree, body.joints(1, Pelvis) - slidM};
    const Eigen::Vector3d trunk =
        bed.bend.bent(body.joints.col(Neck).cast<float>()).cast<double>() - body.joints.col(Pelvis);
    // A little less, so that they lean back and do not fold forward.
    sitUp(pose, 0.75 * std::atan2(-trunk.z(), -trunk.y()));
  }
  return pose;
}

void addHeadPillow(const JointVectors& flatJoints, double thicknessM, Random& random, Bed& bed) {
  const double widthM = random.within({0.5, 0.75});
  const double depthM = random.within({0.34, 0.48});
  const double x = flatJoints(0, joint::Head) + random.around(0.1);
  const double edgeY = flatJoints(1, joint::Neck) + random.within({0, 0.08});
  bed.addPillow({x, edgeY - depthM / 2}, {widthM, depthM}, thicknessM, random.within({2.5, 8}));
}

}  // namespace repose
